// RE2 decides what a pattern means, but it takes several passes and some locks for each search, which on
// short texts is most of the time. So those go to PCRE2's machine code, if the pattern means the same there.
// PCRE2 backtracks: when it has taken a few steps for each byte, the text goes to RE2 after all.

#include "libfilter/base/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <re2/re2.h>

#include <optional>

#include "libfilter/base/bytes.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter {
namespace {

// One step may be a scan to the end of the text.
constexpr size_t longest_for_machine_code = 512;

// Making machine code takes about as long as this many searches.
constexpr size_t searches_before_machine_code = 200;

// False for flags, repeated groups, Unicode and POSIX classes, and the escapes and counts that the two read
// differently.
bool means_the_same(const std::string& pattern) {
  static const RE2 doubtful(R"(\(\?[^:P]|\)[*+{]|\[[:.=]|\\[0-9BCPQpv]|\{[^0-9]|\{[0-9,]*\s|[{,]0[0-9])");
  return !RE2::PartialMatch(pattern, doubtful);
}

// PCRE2 alone takes a vertical tab for a space, and it runs off the end of a character that is cut short.
bool suits_machine_code(std::string_view text) {
  if (text.size() > longest_for_machine_code) return false;
  const size_t plain = find_padded(text, [](Sixteen bytes) { return (bytes == '\v') | (bytes >= 0x80); });
  return plain >= text.size() ||
         (text.find('\v', plain) == std::string_view::npos && is_valid_utf8(text.substr(plain)));
}

class MachineCode {
 public:
  explicit MachineCode(const std::string& pattern) {
    // The search for a start is spelled out, so that the limit on steps covers it.
    const std::string whole = R"((*LF)(?s:.*?)\K(?:)" + pattern + ")";
    int error = 0;
    size_t place = 0;
    code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(whole.data()), whole.size(),
                              PCRE2_UTF | PCRE2_ANCHORED | PCRE2_DOLLAR_ENDONLY, &error, &place, nullptr));
    if (!code_ || pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE) != 0) return;
    context_.reset(pcre2_match_context_create(nullptr));
    if (context_) found_.reset(pcre2_match_data_create_from_pattern(code_.get(), nullptr));
  }

  // Nothing if RE2 must tell.
  std::optional<bool> search(std::string_view text, size_t from, std::span<std::string_view> groups) {
    if (!found_ || !suits_machine_code(text)) return std::nullopt;
    pcre2_set_match_limit(context_.get(), static_cast<uint32_t>(64 + 8 * text.size()));
    const int count = pcre2_jit_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                                      from, 0, found_.get(), context_.get());
    if (count <= 0) return count == PCRE2_ERROR_NOMATCH ? std::optional(false) : std::nullopt;
    const size_t* ends = pcre2_get_ovector_pointer(found_.get());
    for (size_t i = 0; i < groups.size(); ++i, ends += 2) {
      const bool took_part = i < static_cast<size_t>(count) && ends[0] != PCRE2_UNSET;
      groups[i] = took_part ? std::string_view(text.data() + ends[0], ends[1] - ends[0]) : std::string_view();
    }
    return true;
  }

 private:
  template <typename Thing>
  using Owned = std::unique_ptr<Thing, void (*)(Thing*)>;

  Owned<pcre2_code> code_{nullptr, pcre2_code_free};
  Owned<pcre2_match_context> context_{nullptr, pcre2_match_context_free};
  Owned<pcre2_match_data> found_{nullptr, pcre2_match_data_free};
};

}  // namespace

struct Regex::Engines {
  std::optional<RE2> reference;
  std::vector<re2::StringPiece> pieces;
  std::optional<MachineCode> machine_code;
  size_t searches = 0;
};

Regex::Regex(std::string_view pattern) : pattern_(pattern), engines_(std::make_unique<Engines>()) {
  std::optional<RE2>& reference = engines_->reference;
  reference.emplace(pattern_, RE2::Quiet);
  // Before 2023, RE2 knew only Python's spelling of a named group.
  if (std::string respelled = pattern_; reference->error_code() == RE2::ErrorBadPerlOp &&
                                        RE2::GlobalReplace(&respelled, R"(\(\?<(\w+)>)", R"((?P<\1>)") > 0) {
    reference.emplace(respelled, RE2::Quiet);
  }
}

Regex::~Regex() = default;

const std::string& Regex::error() const { return engines_->reference->error(); }

size_t Regex::group_count() const {
  return static_cast<size_t>(engines_->reference->NumberOfCapturingGroups());
}

std::vector<std::pair<size_t, std::string>> Regex::group_names() const {
  const auto& names = engines_->reference->CapturingGroupNames();
  return {names.begin(), names.end()};
}

bool Regex::search(std::string_view text, size_t from, std::span<std::string_view> groups) {
  auto& [reference, pieces, machine_code, searches] = *engines_;
  if (++searches == searches_before_machine_code && means_the_same(reference->pattern()))
    machine_code.emplace(reference->pattern());
  if (const std::optional<bool> found =
          machine_code ? machine_code->search(text, from, groups) : std::nullopt)
    return *found;

  pieces.resize(groups.size());
  if (!reference->Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, pieces.data(),
                        static_cast<int>(pieces.size())))
    return false;
  for (size_t i = 0; i < groups.size(); ++i) groups[i] = {pieces[i].data(), pieces[i].size()};
  return true;
}

}  // namespace filter
