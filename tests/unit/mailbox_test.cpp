#include "runtime/core/mailbox.hpp"

#include <gtest/gtest.h>

namespace {

using sheaf::backend::error;

/// Identical cards word their losses alike, so only the device tells two losses apart.
class Mailbox : public testing::Test {
protected:
  static sheaf::core::fault loss_of(const int &card, const char *context) {
    return std::make_shared<error>(error::loss_of(&card, "the card is lost").after(context));
  }

  /// How many errors the handler gets, if a command has failed on `first` and a wait on `second`.
  static std::size_t reports_after(const int &first, const int &second) {
    std::size_t heard = 0;
    sheaf::core::mailbox errors([&](const auto &all) { heard += all.size(); });
    errors.report(loss_of(first, "a copy failed: "));
    errors.report_lost_device(loss_of(second, ""), "fill");
    errors.deliver();
    return heard;
  }

  const int cards[2] = {};
};

TEST_F(Mailbox, ReportsOneLossOnce) { EXPECT_EQ(reports_after(cards[0], cards[0]), 1U); }
TEST_F(Mailbox, ReportsEachOfTwoLikeCards) { EXPECT_EQ(reports_after(cards[0], cards[1]), 2U); }

} // namespace
