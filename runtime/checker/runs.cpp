#include "runtime/checker/runs.hpp"

namespace sheaf::checker {
namespace {

bool continues(const run &before, const run &after) {
  return before.last == after.first && before.site == after.site && before.shift == after.shift &&
         before.is_atomic == after.is_atomic && before.follows_acquire == after.follows_acquire &&
         before.frees == after.frees && before.step == after.step &&
         before.item_at(after.first) == after.item;
}

} // namespace

void subtract(run_list &older, const run_list &newer, bool keep_plain) {
  if (older.empty() || newer.empty() || older.back().last <= newer.front().first ||
      newer.back().last <= older.front().first)
    return;
  run_list left;
  auto next = newer.begin();
  for (const run &old : older) {
    while (next != newer.end() && next->last <= old.first) ++next;
    std::uint16_t from = old.first;
    for (auto cut = next; cut != newer.end() && cut->first < old.last; ++cut) {
      if (keep_plain && cut->is_atomic && !old.is_atomic) continue;
      if (from < cut->first) left.push_back(old.part(from, cut->first));
      from = cut->last;
    }
    if (from < old.last) left.push_back(old.part(from, old.last));
  }
  older = std::move(left);
}

void overlay(run_list &older, const run_list &newer) {
  subtract(older, newer, false);
  run_list both(older.size() + newer.size());
  std::ranges::merge(older, newer, both.begin(), {}, &run::first, &run::first);
  older = std::move(both);

  std::size_t kept = 0;
  for (const run &each : older)
    if (kept != 0 && continues(older[kept - 1], each))
      older[kept - 1].last = each.last;
    else
      older[kept++] = each;
  older.resize(kept);
}

} // namespace sheaf::checker
