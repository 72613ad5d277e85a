#include <gtest/gtest.h>

#include "tests/unit/fake_job_world.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {
namespace {

// "LINE: message"
std::string refusal(const std::string& text) {
  try {
    job_from(text);
  } catch (const Error& error) {
    EXPECT_EQ(error.kind, ErrorClass::usage);
    EXPECT_TRUE(error.place.file.ends_with("j.toml"));
    return fmt::format("{}: {}", error.place.line, error.what());
  }
  return "accepted";
}

TEST(JobFile, NamesTheLineOfWhatItRefuses) {
  const std::string sh = "[[step]]\nname = 'a'\nsh = 'x'\n";
  const std::string run = "[[step]]\nname = 'a'\nrun = 'x | y'\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "1: a job needs a [[step]]"},
      {"a = \n", "1: this is not TOML"},
      {"[step]\nname = 'a'", "1: begin each step with double brackets"},
      {"\n[" + std::string(3000, '.') + "]", "2: this has over 2000 dots"},
      {"[[steps]]", R"(1: a job has no key "steps"; did you mean "step"?)"},
      {"[[step]]\nsh = 'x'", "1: this step needs a name"},
      {"[[step]]\nname = 'a'", "1: step a needs one of"},
      {"[[step]]\nname = 'a:1'", R"(2: "a:1" cannot name a step)"},
      {"[[step]]\nname = 'end'", R"(2: "end" cannot name a step)"},
      {sh + sh, "5: line 2 has a step named a already"},
      {sh + "decide = 'y'", "4: step a has both sh and decide"},
      {sh + "chunk = 5", "4: chunk does not go with sh"},
      {sh + "always = 'yes'", "4: always takes true or false"},
      {sh + "jobs = 2", "4: jobs goes only with partition"},
      {sh + "next = 'stop:b'", R"(4: no step of this flow is named "b")"},
      {sh + "next = 'end:a'", R"(4: no step of this flow is named "end:a")"},
      {sh + "on = { failed = 'end' }", R"(4: "failed" never matches)"},
      {sh + "retry = { delay = '1s' }", "4: retry needs a limit"},
      {sh + "retry = { limit = 1, delay = 5 }", "4: delay takes a time"},
      {sh + "retry = { limit = 1, delay = 'nans' }", "4: delay takes a time"},
      {sh + "retry = { limit = 1, on = ['transiant'] }", R"(4: on cannot be "transiant"; did you mean)"},
      {sh + "partition = { parts = 2, files = '*' }", "4: partition takes one of"},
      {sh + "partition = { parts = 2, done = 'd' }", "4: done goes only with files"},
      {sh + "partition = { plan = [{ PATH = 1 }] }", R"(4: "PATH" cannot be a key of a plan)"},
      {sh + "partition = { plan = [{ a = 1 },\n{ b = 1 }] }",
       "5: every partition of a plan needs the same keys"},
      {sh + "launcher = 'a | b'", "4: launcher takes one program"},
      {run + "chunk = 0", "4: chunk takes a whole number from 1"},
      {run + "active = [3]", "4: active takes a whole number from 1 to 2"},
      {run + "case = 'I'\nactive = [1]", "5: a step takes either case or active"},
      {run + "skip = { on = ['parse'] }", "4: skip needs a limit"},
      {run + "skip = { limit = 1, on = ['parse'], except = ['eval'] }", "4: skip takes either on or except"},
      {"[[step]]\nname = 'a'\nrun = 'x && y'", "3: && needs a shell"},
      {"[[step]]\nname = 'a'\njob = 'j.toml'", "3: j.toml is a job that this one is part of"},
      {"[[step]]\nname = 'a'\njob = 'none.toml'", "3: cannot read"},
      {sh + "[[step]]\nname = 'f'\n[[step.step]]\nname = 'b'\nsh = 'x'\nnext = 'a'",
       "9: no step of this flow"},
      {"[[step]]\nname = 'f'\nparallel = true\n[[step.step]]\nname = 'b'\nsh = 'x'\nnext = 'end'",
       "7: a branch of a split"},
      {"[params]\nDay = {}", R"(2: "Day" cannot name a parameter)"},
      {"[params]\nday = 'date'", "2: declare a parameter as in"},
      {"[params]\nday = { type = 'date', default = '2027-02-30' }", "2: the parameter day takes a date"},
  };
  for (const auto& [text, wanted] : cases) EXPECT_EQ(refusal(text).substr(0, wanted.size()), wanted) << text;
}

TEST(JobFile, ARefusalShowsNoPassword) {
  for (const std::string pipeline : {"x postgres://u:secret@h/db ; y", "x postgres://u:secret;@h/db"}) {
    const std::string message = refusal("[[step]]\nname = 'a'\nrun = '" + pipeline + "'");
    EXPECT_TRUE(message.starts_with("3: ") && message.find("secret") == std::string::npos) << message;
  }
}

TEST(JobFile, ClassesHaveDefaultsAndExceptions) {
  using enum ErrorClass;
  const auto step = [](const std::string& more) {
    return job_from("[[step]]\nname = 'a'\nrun = 'x'\n" + more).steps[0];
  };
  EXPECT_EQ(step("skip = { limit = 1 }").skip->classes, (std::set{parse, eval, invalid, constraint}));
  EXPECT_EQ(step("skip = { limit = 1, except = ['eval'] }").skip->classes,
            (std::set{parse, invalid, constraint}));
  EXPECT_EQ(step("retry = { limit = 1 }").retry.classes, (std::set{transient}));
  EXPECT_EQ(step("retry = { limit = 1, except = ['parse', 'eval'] }").retry.classes,
            (std::set{invalid, constraint, transient, command}));
  EXPECT_EQ(step("retry = { limit = 1, delay = '1.5m' }").retry.delay.count(), 90'000);
}

TEST(JobFile, ParametersHaveOneSpelling) {
  const Job job = job_from(R"(
    [params]
    n = { type = "int" }
    x = { type = "number", default = 2.50 }
    day = { type = "date", default = 2027-01-31 }
    db = { default = "x://u:secret@h", identifying = false }
    [[step]]
    name = "a"
    sh = "x")");
  const auto bind = [&](const std::vector<std::string>& words) { return bind_parameters(job, words); };
  EXPECT_EQ(bind({"n=+007"}).identifying, (Values{{"day", "2027-01-31"}, {"n", "7"}, {"x", "2.5"}}));
  EXPECT_EQ(bind({"n=-0", "x=-.50"}).identifying, (Values{{"day", "2027-01-31"}, {"n", "0"}, {"x", "-0.5"}}));
  EXPECT_EQ(bind({"n=1"}).values.at("db"), "x://u:secret@h");
  EXPECT_EQ(bind({"n=1"}).shown.at("db"), "x://u@h");
  for (const char* const wrong : {"n=1.0", "n=", "n=1e3", "n", "m=1"})
    EXPECT_THROW(bind({wrong}), Error) << wrong;
  for (const char* const wrong : {"n=2", "x=1,5", "day=1/2/2027", "day=2027-13-01"})
    EXPECT_THROW(bind({"n=1", wrong}), Error) << wrong;
}

TEST(Passwords, GoAndNothingElseDoes) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"postgres://me:pw@host:5432/db", "postgres://me@host:5432/db"},
      {"postgres://me:p@s/s@host/db", "postgres://me@host/db"},
      {"postgres://me:123@host/db?user=a@b", "postgres://me@host/db?user=a@b"},
      {"redis://:pw@host", "redis://@host"},
      {"x 'a://u:it's@h' \"b://v:pw@i\".", "x 'a://u@h' \"b://v@i\"."},
      {"a://u:pw@h,b://v:pw@i", "a://u@h,b://v@i"},
      {"a://h/db?password=pw", "a://h/db"},
      {"a://h/db?password=pw&x=1&sslpassword=pw&y=2", "a://h/db?x=1&y=2"},
      {"amqp://u:p@ss/w'rd@h/q?a=b@c", "amqp://u@h/q?a=b@c"},
      {"smtp://me@x.org:123@h", "smtp://me@x.org@h"},
      {"a://:pw@h,b://u:1@h and c", "a://@h,b://u@h and c"},
      {"at 'p://h/d?password=pw': no", "at 'p://h/d': no"},
  };
  for (const auto& [text, wanted] : cases) EXPECT_EQ(without_passwords(text), wanted);
  for (const char* const text : {"", "a:b@c", "https://host:8080/users/a@b", "https://h:8080/@me?x=1&&y",
                                 "https://[::1]:80/a@b me:x@y", "p://[::1]:5/d?u=a@b", "x://", "x://h?"})
    EXPECT_EQ(without_passwords(text), text);
}

}  // namespace
}  // namespace filter
