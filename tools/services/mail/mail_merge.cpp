#include "libfilter/driver/emit_all.hpp"
#include "libfilter/formats/rec/spool.hpp"
#include "libfilter/formats/seen_fields.hpp"
#include "tools/services/mail/sinks.hpp"

namespace filter::mail {
namespace {

class HoldBack final : public Filter {
 public:
  explicit HoldBack(std::vector<Field> needed) : needed_(std::move(needed)) {}

  void process(Batch& batch, Turn& turn) override {
    for (const Field& field : needed_) field.require(batch);
    spool_.append(batch, turn);
    if (batch.live) emit_all(*finish(), turn);
    batch = {};
  }

  std::unique_ptr<Source> finish() override {
    for (const Field& field : needed_) field.check_seen();
    return spool_.replay([](Batch& /*as it came*/) {});
  }

  bool save(State& state, Turn& turn) override {
    if (const std::unique_ptr<Source> held = finish()) emit_all(*held, turn);
    save_seen(needed_, state);
    return true;
  }

  void restore(const State& state) override { restore_seen(needed_, state); }

 private:
  std::vector<Field> needed_;
  Spool spool_;
};

// The driver counts bad records after each batch, and no mail may follow the one that passes the limit.
class OneByOne final : public Filter {
 public:
  void process(Batch& batch, Turn& turn) override {
    turn.wait();
    for (const uint32_t& row : batch.rows) {
      Batch single = gather(batch, {&row, 1}).batch;
      turn.emit(single);
    }
    batch = {};
  }

  bool save(State& /*state*/, Turn& /*turn*/) override { return true; }
};

class MailSink final : public Sink {
 public:
  MailSink(const ServerOptions& server, FormLetter letter) : server_(server), letter_(std::move(letter)) {}

  void write(Batch& batch, Turn& turn) override {
    turn.wait();
    for (const uint32_t row : batch.rows) {
      if (const std::optional<Error> error = send(batch, row))
        batch.reject(row, error->kind,
                     fmt::format("{}; --rejects FILE sets such records aside", error->what()));
    }
  }

  void commit() override {}

  // A mail cannot be taken back, so those sent since the last mark are sent again.
  std::optional<Recovery> recover(const std::string& key) override {
    return Recovery{std::nullopt, {Receipt::Kind::mirror, "", key}};
  }

  // Whoever runs it again needs to know.
  void abort(const Error& /*why*/) override {
    if (sent_ > 0)
      note(name, fmt::format("{} mail{} sent before the failure", sent_, sent_ == 1 ? " was" : "s were"));
  }

 private:
  std::optional<Error> send(Batch& batch, uint32_t row) {
    Arena arena;
    std::vector<std::string_view> values;
    for (const Field& field : letter_.fields()) values.push_back(field.require(batch).text(row, arena));
    Message message;
    try {
      message = letter_.fill(values);
    } catch (const Error& bad_address) {
      return bad_address;
    }
    try {
      std::optional<Error> refusal = server_.send(message);
      sent_ += refusal ? 0 : 1;
      return refusal;
    } catch (Error& failure) {
      failure.place = batch.origin.place(row);
      throw;
    }
  }

  Server server_;
  FormLetter letter_;
  uint64_t sent_ = 0;
};

}  // namespace

Stages make_mail_merge(const ServerOptions& server, FormLetter letter) {
  Stages stages = std::make_unique<HoldBack>(letter.fields());
  stages.append(std::make_unique<OneByOne>());
  stages.append(std::make_unique<MailSink>(server, std::move(letter)));
  return stages;
}

}  // namespace filter::mail
