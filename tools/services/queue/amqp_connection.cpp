#include "tools/services/queue/amqp_connection.hpp"

#if __has_include(<rabbitmq-c/amqp.h>)
#include <rabbitmq-c/ssl_socket.h>
#include <rabbitmq-c/tcp_socket.h>
#else
#include <amqp_ssl_socket.h>
#include <amqp_tcp_socket.h>
#endif
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>

#include "libfilter/base/error.hpp"
#include "libfilter/base/unicode.hpp"

namespace filter::queue {
namespace {

constexpr amqp_channel_t channel = 1;
constexpr int heartbeat_seconds = 30;
constexpr int answer_seconds = 15;

amqp_bytes_t bytes_of(std::string_view text) { return {text.size(), const_cast<char*>(text.data())}; }
std::string_view text_of(amqp_bytes_t bytes) { return {static_cast<const char*>(bytes.bytes), bytes.len}; }

bool is_missing_queue(const amqp_rpc_reply_t& reply) {
  if (reply.reply_type != AMQP_RESPONSE_SERVER_EXCEPTION || reply.reply.id != AMQP_CHANNEL_CLOSE_METHOD)
    return false;
  const auto& close = *static_cast<const amqp_channel_close_t*>(reply.reply.decoded);
  // The same code is given for a queue whose node is down.
  return close.reply_code == AMQP_NOT_FOUND &&
         text_of(close.reply_text).find("no queue") != std::string_view::npos;
}

}  // namespace

AmqpConnection::AmqpConnection(const AmqpAddress& address, Use use)
    : address_(address), use_(use), state_(amqp_new_connection(), amqp_destroy_connection) {
  if (!state_) throw std::bad_alloc();
  timeval patience = {answer_seconds, 0};
  amqp_set_rpc_timeout(state_.get(), &patience);
  open_socket();
  log_in();
  open_channel();
  is_sound_ = true;
}

AmqpConnection::~AmqpConnection() {
  if (!is_sound_) return;
  timeval patience = {1, 0};
  amqp_set_rpc_timeout(state_.get(), &patience);
  amqp_connection_close(state_.get(), AMQP_REPLY_SUCCESS);
}

void AmqpConnection::open_socket() {
  amqp_socket_t* const socket =
      address_.uses_tls ? amqp_ssl_socket_new(state_.get()) : amqp_tcp_socket_new(state_.get());
  if (socket == nullptr) throw std::bad_alloc();
  if (address_.uses_tls) {
    auto* const context = static_cast<SSL_CTX*>(amqp_ssl_socket_get_context(socket));
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    if (!address_.certificates) {
      SSL_CTX_set_default_verify_paths(context);
    } else if (amqp_ssl_socket_set_cacert(socket, address_.certificates->c_str()) != AMQP_STATUS_OK) {
      fail(ErrorClass::system, "cannot read any certificate from {}", printable(*address_.certificates));
    }
    // The library knows only names. A number is checked by OpenSSL, as part of the chain.
    const bool is_number =
        X509_VERIFY_PARAM_set1_ip_asc(SSL_CTX_get0_param(context), address_.host.c_str()) == 1;
    amqp_ssl_socket_set_verify_peer(socket, 1);
    amqp_ssl_socket_set_verify_hostname(socket, is_number ? 0 : 1);
  }
  timeval patience = {answer_seconds, 0};
  const int status = amqp_socket_open_noblock(socket, address_.host.c_str(), address_.port, &patience);
  if (status == AMQP_STATUS_SSL_PEER_VERIFY_FAILED || status == AMQP_STATUS_SSL_HOSTNAME_VERIFY_FAILED) {
    fail(ErrorClass::system, "the certificate of {} is {}", address_.server,
         status == AMQP_STATUS_SSL_PEER_VERIFY_FAILED
             ? "not trusted, or is for another address; if it is your own, give --cacert FILE"
             : "for another name");
  }
  if (status == AMQP_STATUS_SOCKET_ERROR) fail_outage("nothing accepts a connection there");
  check(status);
  // A broker that is short of memory stops reading, and the library would wait to write for ever.
  const unsigned milliseconds = 2000 * answer_seconds;
  setsockopt(amqp_get_sockfd(state_.get()), IPPROTO_TCP, TCP_USER_TIMEOUT, &milliseconds,
             sizeof milliseconds);
}

void AmqpConnection::log_in() {
  // Otherwise a consumer is not told that its queue has been deleted.
  amqp_table_entry_t notify = {bytes_of("consumer_cancel_notify"), {AMQP_FIELD_KIND_BOOLEAN, {.boolean = 1}}};
  amqp_table_entry_t capabilities = {bytes_of("capabilities"),
                                     {AMQP_FIELD_KIND_TABLE, {.table = {1, &notify}}}};
  const amqp_table_t properties = {1, &capabilities};
  check(amqp_login_with_properties(state_.get(), address_.virtual_host.c_str(), 0, AMQP_DEFAULT_FRAME_SIZE,
                                   use_ == Use::consuming ? heartbeat_seconds : 0, &properties,
                                   AMQP_SASL_METHOD_PLAIN, address_.user.c_str(), address_.password.c_str()));
}

void AmqpConnection::open_channel() {
  amqp_channel_open(state_.get(), channel);
  check(amqp_get_rpc_reply(state_.get()));
  if (use_ == Use::consuming) return;
  amqp_confirm_select(state_.get(), channel);
  check(amqp_get_rpc_reply(state_.get()));
}

std::optional<uint32_t> AmqpConnection::count(const std::string& queue) {
  const auto* const found =
      amqp_queue_declare(state_.get(), channel, bytes_of(queue), /*passive=*/1, 0, 0, 0, amqp_empty_table);
  const amqp_rpc_reply_t reply = amqp_get_rpc_reply(state_.get());
  if (!is_missing_queue(reply)) {
    check(reply);
    return found->message_count;
  }
  // The broker says so by closing the channel.
  amqp_channel_close_ok_t agreed = {};
  check(amqp_send_method(state_.get(), channel, AMQP_CHANNEL_CLOSE_OK_METHOD, &agreed));
  open_channel();
  return std::nullopt;
}

void AmqpConnection::declare(const std::string& queue, bool is_private) {
  amqp_queue_declare(state_.get(), channel, bytes_of(queue), 0, /*durable=*/is_private ? 0 : 1,
                     /*exclusive=*/is_private ? 1 : 0, 0, amqp_empty_table);
  check(amqp_get_rpc_reply(state_.get()));
}

bool AmqpConnection::publish(const std::string& queue, std::string_view body, const Alarm& cancel) {
  check(amqp_basic_publish(state_.get(), channel, amqp_empty_bytes, bytes_of(queue), /*mandatory=*/1, 0,
                           nullptr, bytes_of(body)));
  // One that has nowhere to go comes back, and is then confirmed all the same.
  bool came_back = false;
  const auto deadline = Clock::now() + std::chrono::seconds(answer_seconds);
  while (const std::optional<amqp_frame_t> frame = next_frame(deadline, cancel)) {
    const amqp_method_number_t method = frame->frame_type == AMQP_FRAME_METHOD ? frame->payload.method.id : 0;
    if (method == AMQP_BASIC_ACK_METHOD) return !came_back;
    if (method == AMQP_BASIC_NACK_METHOD) fail_outage("it refuses messages, as when the queue is full");
    came_back = came_back || method == AMQP_BASIC_RETURN_METHOD;
  }
  fail_outage("it does not confirm messages, as when it is short of memory or disk");
}

void AmqpConnection::consume(const std::string& queue, bool held) {
  if (held) {
    amqp_basic_qos(state_.get(), channel, 0, /*prefetch_count=*/1, 0);
    check(amqp_get_rpc_reply(state_.get()));
  }
  amqp_basic_consume(state_.get(), channel, bytes_of(queue), amqp_empty_bytes, 0, /*no_ack=*/held ? 0 : 1, 0,
                     amqp_empty_table);
  check(amqp_get_rpc_reply(state_.get()));
}

std::optional<AmqpConnection::Delivery> AmqpConnection::receive(std::chrono::seconds patience,
                                                                const Alarm& cancel) {
  const auto deadline = Clock::now() + patience;
  while (const std::optional<amqp_frame_t> frame = next_frame(deadline, cancel)) {
    if (frame->frame_type != AMQP_FRAME_METHOD || frame->payload.method.id != AMQP_BASIC_DELIVER_METHOD)
      continue;
    const uint64_t tag =
        static_cast<const amqp_basic_deliver_t*>(frame->payload.method.decoded)->delivery_tag;
    amqp_message_t message;
    check(amqp_read_message(state_.get(), channel, &message, 0));
    const std::unique_ptr<amqp_message_t, decltype(&amqp_destroy_message)> owner(&message,
                                                                                 amqp_destroy_message);
    return Delivery{std::string(text_of(message.body)), tag};
  }
  return std::nullopt;
}

void AmqpConnection::settle(uint64_t tag, bool is_done) {
  check(is_done ? amqp_basic_ack(state_.get(), channel, tag, 0)
                : amqp_basic_reject(state_.get(), channel, tag, /*requeue=*/1));
}

// The waiting is done here, as the library's own cannot be cancelled. The frame lasts until the next call.
std::optional<amqp_frame_t> AmqpConnection::next_frame(Clock::time_point deadline, const Alarm& cancel) {
  amqp_maybe_release_buffers(state_.get());
  while (true) {
    amqp_frame_t frame = {};
    // With no time at all, the library would never notice that heartbeats have stopped.
    timeval no_time = {0, 1};
    if (const int status = amqp_simple_wait_frame_noblock(state_.get(), &frame, &no_time);
        status != AMQP_STATUS_TIMEOUT) {
      check(status);
      if (frame.frame_type == AMQP_FRAME_METHOD) check(frame.payload.method);
      return frame;
    }
    if (Clock::now() >= deadline) return std::nullopt;
    cancel.await_input(amqp_get_sockfd(state_.get()), deadline);
  }
}

void AmqpConnection::check(int status) {
  if (status != AMQP_STATUS_OK) fail_outage(amqp_error_string2(status));
}

void AmqpConnection::check(amqp_rpc_reply_t reply) {
  if (reply.reply_type == AMQP_RESPONSE_NORMAL) return;
  if (reply.reply_type == AMQP_RESPONSE_LIBRARY_EXCEPTION) check(reply.library_error);
  if (reply.reply_type == AMQP_RESPONSE_SERVER_EXCEPTION) check(reply.reply);
  fail_outage("its answer makes no sense");
}

void AmqpConnection::check(const amqp_method_t& method) {
  if (method.id == AMQP_BASIC_CANCEL_METHOD) fail_outage("the queue has gone");
  if (method.id != AMQP_CONNECTION_CLOSE_METHOD && method.id != AMQP_CHANNEL_CLOSE_METHOD) return;
  const auto reason_of = [](const auto* close) {
    return std::pair(close->reply_code, printable(text_of(close->reply_text)));
  };
  const auto [code, reason] = method.id == AMQP_CHANNEL_CLOSE_METHOD
                                  ? reason_of(static_cast<const amqp_channel_close_t*>(method.decoded))
                                  : reason_of(static_cast<const amqp_connection_close_t*>(method.decoded));
  // A consumer fails a precondition only by holding a message for longer than the broker allows.
  const bool is_lasting = code == AMQP_ACCESS_REFUSED || code == AMQP_NOT_ALLOWED ||
                          (code == AMQP_PRECONDITION_FAILED && use_ == Use::publishing);
  if (!is_lasting) fail_outage(reason);
  if (!std::exchange(is_sound_, false) && code == AMQP_ACCESS_REFUSED) {
    fail(ErrorClass::system, "{} refused the login of {}; check the password, in the URL or in {}",
         address_.server, in_quotes(address_.user), amqp_password_variable);
  }
  fail(ErrorClass::system, "{} refused: {}", address_.server, reason);
}

void AmqpConnection::fail_outage(std::string_view reason) {
  is_sound_ = false;
  fail(ErrorClass::transient, "cannot use the broker at {}: {}", address_.server, reason);
}

}  // namespace filter::queue
