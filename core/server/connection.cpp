#include "core/server/connection.hpp"

#include <fmt/core.h>

#include <boost/asio/write.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>

#include "core/server/access.hpp"

namespace tagline::server {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t max_header_bytes = 16 << 10;
constexpr std::size_t read_bytes = 4096;
// Longer than most proxies keep theirs, so that they close first.
constexpr auto max_idle_time = 75s;
// Past this much that clients have not yet taken, only small requests are labelled.
constexpr std::size_t max_unsent_bytes = 256 << 20;
constexpr std::size_t small_body_bytes = 16 << 10;

std::string_view path_of(std::string_view target) { return target.substr(0, target.find('?')); }

void add_headers(const Reply& reply, http::response<http::string_body>& response) {
  response.set(http::field::content_type, reply.type);
  response.set("X-Content-Type-Options", "nosniff");
  if (reply.type.starts_with("text/html")) {
    response.set("Content-Security-Policy",
                 "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
                 "img-src data:; connect-src 'self'; frame-ancestors 'none'");
  }
  if (reply.status == 401) response.set(http::field::www_authenticate, R"(Basic realm="tagline")");
  if (reply.status == 405) response.set(http::field::allow, reply.allowed);
  if (reply.status == 503) response.set(http::field::retry_after, "1");
}

}  // namespace

Connection::Connection(Socket socket, Site& site) : socket_(std::move(socket)), site_(site) {
  site_.connections.insert(this);
}

Connection::~Connection() { site_.connections.erase(this); }

void Connection::enter(State state) {
  state_ = state;
  since_ = Clock::now();
}

void Connection::start() {
  ErrorCode ignored;
  std::ignore = socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
  if (site_.connections.size() <= site_.settings.limits.connections) return await_request();
  began_ = Clock::now();
  send(error_reply(503, fmt::format("the server has its limit of {} connections",
                                    site_.settings.limits.connections)));
}

void Connection::check_time(Clock::time_point now) {
  const Limits& limits = site_.settings.limits;
  Clock::duration allowed = std::chrono::seconds(limits.seconds);
  const bool is_crowded = 4 * site_.connections.size() > std::size_t{3} * limits.connections;
  if (state_ == State::idle && has_answered_ && !is_crowded)
    allowed = std::max<Clock::duration>(allowed, max_idle_time);
  if (state_ == State::idle && site_.is_stopping) allowed = 500ms;  // a request may be on its way
  if (state_ == State::closing) allowed = 1s;
  if (now - since_ < allowed) return;

  ErrorCode ignored;
  is_late_ = true;
  if (state_ == State::receiving) {
    std::ignore = socket_.cancel(ignored);
  } else if (state_ == State::labelling) {
    send(error_reply(503, fmt::format("labelling took over {} s; send less, or raise --timeout",
                                      limits.seconds)));
  } else {
    std::ignore = socket_.close(ignored);
  }
}

void Connection::await_request() {
  enter(State::idle);
  parser_.reset();
  route_ = nullptr;
  if (buffer_.size() > 0) return read_header();
  if (buffer_.capacity() > read_bytes) buffer_.shrink_to_fit();
  socket_.async_read_some(buffer_.prepare(read_bytes),
                          [self = shared_from_this()](ErrorCode error, std::size_t size) {
                            self->buffer_.commit(size);
                            if (!error) self->read_header();
                          });
}

void Connection::read_header() {
  enter(State::receiving);
  began_ = since_;
  parser_.emplace();
  parser_->header_limit(max_header_bytes);
  parser_->body_limit(site_.settings.limits.body_bytes);
  http::async_read_header(socket_, buffer_, *parser_,
                          [self = shared_from_this()](ErrorCode error, std::size_t) {
                            error ? self->fail_to_read(error) : self->take_header();
                          });
}

void Connection::take_header() {
  const auto& request = parser_->get();
  route_ = find_route(path_of(request.target()));
  if (auto refusal = refuse_access({request[http::field::host], request[http::field::origin],
                                    request[http::field::authorization]},
                                   site_.settings.token, route_ != nullptr && route_->is_public)) {
    return send(std::move(*refusal));
  }
  if (route_ == nullptr) return send(error_reply(404, "there is no such route; see /openapi.json"));
  const bool is_get = request.method() == http::verb::get || request.method() == http::verb::head;
  if (route_->get != nullptr ? !is_get : request.method() != http::verb::post) {
    const std::string_view allowed = route_->get != nullptr ? "GET, HEAD" : "POST";
    Reply reply = error_reply(405, fmt::format("{} takes {}", route_->path, allowed));
    reply.allowed = allowed;
    return send(std::move(reply));
  }
  if (parser_->is_done()) return take_body();
  if (!boost::beast::iequals(request[http::field::expect], "100-continue")) return read_body();
  static constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
  asio::async_write(socket_, asio::buffer(go_on),
                    [self = shared_from_this()](ErrorCode error, std::size_t) {
                      if (!error) self->read_body();
                    });
}

void Connection::read_body() {
  // A read takes no more than the buffer has room for.
  buffer_.reserve(std::min<std::uint64_t>(parser_->content_length().value_or(0), 64 << 10));
  // Of a body in chunks, the limit counts only the data.
  buffer_.max_size(std::size_t{site_.settings.limits.body_bytes} + (128 << 10));
  http::async_read(socket_, buffer_, *parser_,
                   [self = shared_from_this()](ErrorCode error, std::size_t) {
                     error ? self->fail_to_read(error) : self->take_body();
                   });
}

void Connection::fail_to_read(ErrorCode error) {
  const Limits& limits = site_.settings.limits;
  if (is_late_) {
    send(error_reply(408, fmt::format("the request took over {} s to arrive", limits.seconds)));
  } else if (error == http::error::body_limit || error == http::error::buffer_overflow) {
    send(error_reply(
        413, fmt::format("the body is over the limit of {} bytes; split it, or raise --max-body",
                         limits.body_bytes)));
  } else if (error == http::error::header_limit) {
    send(error_reply(431,
                     fmt::format("the headers are over the limit of {} bytes", max_header_bytes)));
  } else if (error.category() == make_error_code(http::error::bad_method).category()) {
    send(error_reply(400, "the request is not valid HTTP: " + error.message()));
  }
}

void Connection::take_body() {
  if (route_->get != nullptr) {
    site_.metrics.connections = site_.connections.size();
    return send(route_->get(*site_.served, site_.metrics));
  }
  enter(State::labelling);
  std::string& body = parser_->get().body();
  const auto is_wanted = [this, size = body.size()] { return may_be_labelled(size); };
  site_.queue.add(
      {site_.served, route_, std::move(body), is_wanted, [self = shared_from_this()](Reply reply) {
         if (self->state_ == State::labelling) self->send(std::move(reply));
       }});
}

bool Connection::may_be_labelled(std::size_t body_bytes) {
  if (state_ == State::labelling && body_bytes > small_body_bytes &&
      site_.unsent_bytes > max_unsent_bytes)
    send(error_reply(503, "the server is busy; try again"));
  return state_ == State::labelling;
}

void Connection::send(Reply reply) {
  enter(State::sending);
  has_answered_ = true;
  site_.metrics.count(route_ != nullptr ? route_->path : "other", reply.status,
                      std::chrono::duration<double>(since_ - began_).count());
  const bool is_whole = parser_ && parser_->is_done();
  const bool goes_on = is_whole && parser_->get().keep_alive() && !is_late_ && !site_.is_stopping;
  response_ = {http::int_to_status(reply.status), is_whole ? parser_->get().version() : 11};
  add_headers(reply, response_);
  response_.keep_alive(goes_on);
  response_.content_length(reply.body.size());
  if (!parser_ || parser_->get().method() != http::verb::head)
    response_.body() = std::move(reply.body);
  site_.unsent_bytes += response_.body().size();
  http::async_write(socket_, response_,
                    [self = shared_from_this(), goes_on](ErrorCode error, std::size_t) {
                      self->site_.unsent_bytes -= self->response_.body().size();
                      std::string().swap(self->response_.body());
                      if (error) return;
                      if (goes_on) return self->await_request();
                      self->enter(State::closing);
                      std::ignore = self->socket_.shutdown(Socket::shutdown_send, error);
                      self->drain();
                    });
}

// Closing with bytes unread would reset the connection, and the client might lose the answer.
void Connection::drain() {
  buffer_.clear();
  socket_.async_read_some(buffer_.prepare(16 * read_bytes),
                          [self = shared_from_this()](ErrorCode error, std::size_t) {
                            if (!error) self->drain();
                          });
}

}  // namespace tagline::server
