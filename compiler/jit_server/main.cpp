// sheaf-lower: makes images of neutral kernels for a running program. libsheaf starts it, and
// <sheaf/abi/lowering.hpp> is the protocol.

#include "compiler/embed/settings.hpp"
#include "compiler/kernel/kernel.hpp"
#include "compiler/kernel/verify.hpp"
#include "compiler/specialise/assume.hpp"
#include "compiler/specialise/inputs.hpp"

#include <sheaf/abi/kernel.hpp>
#include <sheaf/abi/lowering_socket.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/thread.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include <dlfcn.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace sheaf::jit_server {
namespace {

namespace wire = abi::lowering;

/// After this long the server gives its memory back. The runtime starts another server when it
/// needs one.
constexpr int idle_milliseconds = 20'000;
/// This nice value gives the server a tenth of a core that a kernel also wants. With less, variants
/// would come too late.
constexpr int low_priority_step = 10;
/// LLVM recurses deeply, and the program's limit on the main thread's stack may be low.
constexpr unsigned stack_bytes = 64 << 20;

void keep_errors(const DiagnosticInfo *diagnostic, void *errors) {
  if (diagnostic->getSeverity() != DS_Error) return;
  raw_string_ostream text(*static_cast<std::string *>(errors));
  DiagnosticPrinterRawOStream printer(text);
  diagnostic->print(printer);
}

std::string packed_inputs(Function &entry) {
  std::string list;
  for (const specialise::input &each : specialise::find_inputs(entry))
    list.append(reinterpret_cast<const char *>(&each.place), sizeof each.place);
  return list;
}

/// Answers one request.
class job {
public:
  explicit job(const wire::fields &request) : m_request(request) {
    m_context.setDiagnosticHandlerCallBack(keep_errors, &m_errors);
    if (Dl_info library{}; dladdr(reinterpret_cast<void *>(&parseBitcodeFile), &library) != 0)
      depend_on(library.dli_fname);
  }

  wire::fields reply() {
    Expected<std::string> image = make_image();
    if (!image) m_errors += toString(image.takeError());
    if (!m_errors.empty()) return {std::string(m_failure), m_errors};
    wire::fields reply{std::string(wire::lowered), std::move(*image)};
    append_range(reply, m_files);
    return reply;
  }

private:
  void depend_on(StringRef file) {
    SmallString<128> path(file);
    if (!sys::fs::make_absolute(path)) m_files.emplace_back(path);
  }

  Expected<std::string> make_image() {
    unsigned format = 0, target = 0;
    if (m_request.size() < wire::request_options ||
        m_request[wire::request_version] != utostr(wire::protocol_version) ||
        !to_integer(m_request[wire::request_format], format) ||
        !to_integer(m_request[wire::request_target], target))
      return createStringError("the lowering program and libsheaf are of different releases");
    std::vector<std::string> words, facts;
    for (const std::string &word : drop_begin(m_request, wire::request_options))
      if (word != abi::list_inputs) (specialise::is_fact(word) ? facts : words).push_back(word);
    Expected<embed::settings> how = embed::parse_settings(words);
    if (!how) return how.takeError();

    auto kernel = parseBitcodeFile({m_request[wire::request_bitcode], "kernel"}, m_context);
    if (!kernel)
      return createStringError("its neutral IR is damaged: " + toString(kernel.takeError()));
    if (const auto *version = mdconst::dyn_extract_or_null<ConstantInt>(
            (*kernel)->getModuleFlag(kernel::version_flag));
        version && version->getValue().ugt(kernel::format_version))
      return createStringError("its neutral IR has format " + utostr(version->getLimitedValue()) +
                               ", and this Sheaf reads up to format " +
                               utostr(kernel::format_version) + ". Install a later Sheaf");
    if (const auto faults = kernel::verify(**kernel); !faults.empty())
      return createStringError("this Sheaf cannot read its neutral IR: " + faults[0].describe());

    Function &entry = kernel::entry_of(**kernel);
    const auto found = find_if(how->targets.all, [&](const auto &each) {
      return each->format() == static_cast<abi::image_format>(format);
    });
    if (found == how->targets.all.end())
      return createStringError("there is no image format " + utostr(format));
    const targets::target &chosen = **found;
    const targets::float_unit unit = chosen.rounding_unit();
    if (is_contained(m_request, abi::list_inputs))
      return specialise::keeps_its_results(entry, unit) ? packed_inputs(entry) : "";
    if (Error error = specialise::assume(entry, facts, unit)) return error;

    targets::outside_needs needs;
    Expected<std::string> image = chosen.lower(**kernel, chosen.model_for_device(target), needs);
    for (const std::string &file : needs.files) depend_on(file);
    if (needs.lacks_file) m_failure = wire::not_installed;
    return image;
  }

  const wire::fields &m_request;
  LLVMContext m_context;
  std::string m_errors;
  std::string_view m_failure = wire::refused;
  wire::fields m_files;
};

/// False if the time ran out.
bool wait_for(short events, int milliseconds) {
  pollfd socket{STDIN_FILENO, events, 0};
  int ready = 0;
  do ready = poll(&socket, 1, milliseconds);
  while (ready < 0 && errno == EINTR);
  return ready > 0;
}

[[noreturn]] void answer_requests() {
  while (wait_for(POLLIN, idle_milliseconds)) {
    const std::optional<wire::fields> request = wire::receive_message(STDIN_FILENO);
    if (!request || !wire::send_message(STDIN_FILENO, job(*request).reply())) break;
  }
  _exit(0);
}

[[noreturn]] void serve() {
  const llvm::thread worker(std::optional(stack_bytes), answer_requests);
  // The server ends with the program, even in the middle of a kernel.
  wait_for(POLLRDHUP, -1);
  _exit(0);
}

} // namespace
} // namespace sheaf::jit_server

int main(int argc, char **argv) {
  using namespace sheaf::jit_server;
  if (struct stat input{}; fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
    std::fputs("sheaf-lower is started by programs that use Sheaf, and is not run by hand\n",
               stderr);
    return 2;
  }
  if (argc > 1 && std::strcmp(argv[1], wire::low_priority_argument) == 0)
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + low_priority_step);
  std::signal(SIGXFSZ, SIG_IGN);
  serve();
}
