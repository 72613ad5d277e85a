#include "tools/jobs/store/schema.hpp"

#include <cstdlib>
#include <filesystem>

#include "libfilter/base/unicode.hpp"
#include "tools/jobs/repository.hpp"
#include "tools/jobs/store/passwords.hpp"

namespace filter {
namespace {

constexpr int64_t schema_version = 1;

// Times are microseconds since 1970. `updated` is the last sign of life, and so the end of what has ended.
// Parameters are JSON objects, and `withheld` lists those that had a password.
constexpr std::string_view schema = R"(
CREATE TABLE sluice_repository (version BIGINT NOT NULL);
CREATE TABLE sluice_instances (
  id {serial_key}, job TEXT NOT NULL, parameters {bytes} NOT NULL, digest BIGINT NOT NULL);
CREATE INDEX sluice_instances_by_digest ON sluice_instances (digest);
CREATE TABLE sluice_executions (
  id {serial_key}, instance BIGINT NOT NULL, status TEXT NOT NULL, message TEXT NOT NULL,
  started BIGINT NOT NULL, updated BIGINT NOT NULL, file {bytes} NOT NULL, parameters {bytes} NOT NULL,
  withheld TEXT NOT NULL, outline {bytes} NOT NULL);
CREATE INDEX sluice_executions_by_instance ON sluice_executions (instance);
CREATE TABLE sluice_steps (
  execution BIGINT NOT NULL, number BIGINT NOT NULL, name TEXT NOT NULL, status TEXT NOT NULL,
  exit_status TEXT NOT NULL, message TEXT NOT NULL, started BIGINT NOT NULL, updated BIGINT NOT NULL,
  read BIGINT NOT NULL, written BIGINT NOT NULL, skipped BIGINT NOT NULL, commits BIGINT NOT NULL,
  PRIMARY KEY (execution, number));
CREATE TABLE sluice_state (
  instance BIGINT NOT NULL, name TEXT NOT NULL, value {bytes} NOT NULL, PRIMARY KEY (instance, name));
CREATE TABLE sluice_receipts (
  instance BIGINT NOT NULL, visit TEXT NOT NULL, kind TEXT NOT NULL, place {bytes} NOT NULL,
  mark {bytes} NOT NULL);
CREATE INDEX sluice_receipts_by_visit ON sluice_receipts (instance, visit))";

bool is_url(std::string_view location) {
  return location.starts_with("postgres://") || location.starts_with("postgresql://");
}

void create_tables(repo::Session& session) {
  repo::Transaction transaction(session, true);
  if (session.has_table("sluice_repository")) return;  // another run was quicker
  const repo::Session::Traits traits = session.traits();
  const std::string statements =
      fmt::format(schema, fmt::arg("serial_key", traits.serial_key), fmt::arg("bytes", traits.bytes));
  for (const std::string& statement : split(statements, ';')) session.run(statement);
  session.run("INSERT INTO sluice_repository VALUES ($1)", schema_version);
  transaction.commit();
}

[[noreturn]] void fail_missing(const std::string& location) {
  fail(ErrorClass::system,
       "there is no job repository at {}; go to the folder of a job that has run, or give --repository",
       printable(without_passwords(location)));
}

std::unique_ptr<repo::Session> connect(const std::string& location, bool create) {
  if (is_url(location)) {
    try {
      return repo::open_postgres_session(location);
    } catch (const Error& error) {
      // Or it would seem to be about a step's database.
      throw Error(error.kind, error.what(), {std::string(repo::subject)});
    }
  }
  if (!std::filesystem::exists(location)) {
    if (!create) fail_missing(location);
    const std::filesystem::path folder = std::filesystem::absolute(location).parent_path();
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) {
      fail(ErrorClass::system, "cannot make the job repository's folder {}: {}; give --repository",
           printable(folder.string()), failure.message());
    }
  }
  return repo::open_sqlite_session(location, create);
}

}  // namespace

std::string locate_repository(const std::optional<std::string>& option, const std::string& folder) {
  const char* const variable = std::getenv("SLUICE_REPOSITORY");
  std::string location = option.value_or(variable == nullptr ? "" : variable);
  if (is_url(location)) return location;
  // As a path, either would become the name of a file, password and all.
  if (location.find("://") != std::string::npos || location.find("password=") != std::string::npos ||
      (option && option->empty()))
    fail_usage("the repository must be a file's path or a postgres:// URL");
  if (location.empty()) location = std::filesystem::path(folder) / ".sluice/jobs.db";
  return std::filesystem::absolute(location);
}

std::unique_ptr<repo::Session> repo::open_repository(const std::string& location, bool create) {
  std::unique_ptr<Session> session = connect(location, create);
  if (!session->has_table("sluice_repository")) {
    if (!create) fail_missing(location);
    create_tables(*session);
  }
  const int64_t version =
      session->run("SELECT coalesce(max(version), 0) FROM sluice_repository")[0].number(0);
  if (version != schema_version) {
    fail(ErrorClass::system, "the job repository {} has version {}, and this Sluice knows version {}; {}",
         printable(without_passwords(location)), version, schema_version,
         version > schema_version ? "use a newer Sluice" : "it is damaged");
  }
  return session;
}

}  // namespace filter
