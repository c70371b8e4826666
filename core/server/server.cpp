#include "core/server/server.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>

#include "core/base/failure.hpp"
#include "core/server/connection.hpp"

namespace tagline::server {
namespace {

using asio::ip::tcp;

tcp::endpoint find_endpoint(const Settings& settings, asio::io_context& io) {
  ErrorCode error;
  const std::string host = settings.host == "localhost" ? "127.0.0.1" : settings.host;
  const auto found = tcp::resolver(io).resolve(host, std::to_string(settings.port),
                                               tcp::resolver::numeric_host, error);
  if (error)
    throw core::UsageError("--host takes an address such as 127.0.0.1 or 0.0.0.0, not '{}'", host);
  const tcp::endpoint endpoint = *found.begin();
  if (endpoint.address().is_loopback() || !settings.token.empty()) return endpoint;
  throw core::Failure(
      "other machines can reach {}, so requests need a token; set {} to a long random string, as "
      "from 'openssl rand -hex 32'",
      host, token_variable);
}

// The usual soft limit is below what the connections may need.
void allow_open_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

class Server {
 public:
  Server(const Settings& settings, Log log) : log_(std::move(log)), site_{settings} {
    const tcp::endpoint endpoint = find_endpoint(settings, site_.io);
    site_.served = Served::open(settings, log_);
    signals_.add(SIGTERM);
    signals_.add(SIGINT);
    try {
      acceptor_ = Acceptor(site_.io, endpoint);
    } catch (const boost::system::system_error& error) {
      throw core::Failure("cannot listen on port {} of {}: {}; give another --port or --host",
                          settings.port, settings.host, error.code().message());
    }
    acceptor_.non_blocking(true);
  }

  void run() {
    const tcp::endpoint at = acceptor_.local_endpoint();
    const std::string address = at.address().to_string();
    log_(fmt::format("serving {} ({}) on http://{}:{}/", site_.settings.model,
                     site_.served->version, at.address().is_v6() ? "[" + address + "]" : address,
                     at.port()));
    await_signal();
    await_clients();
    tick();
    site_.io.run();
    site_.queue.join();
    loader_.join();
    log_("stopped");
  }

 private:
  using Acceptor = asio::basic_socket_acceptor<tcp, asio::io_context::executor_type>;

  void await_signal() {
    signals_.async_wait([this](ErrorCode error, int number) {
      if (error || site_.is_stopping) return;
      await_signal();
      number == SIGHUP ? reload() : stop();
    });
  }

  void await_clients() {
    is_accepting_ = true;
    acceptor_.async_wait(Acceptor::wait_read, [this](ErrorCode error) {
      // After a failure, such as too many open files, the next tick tries again.
      is_accepting_ = false;
      if (!error && accept_all()) await_clients();
    });
  }

  bool accept_all() {
    while (true) {
      ErrorCode error;
      Socket socket(site_.io);
      std::ignore = acceptor_.accept(socket, error);
      if (error) return error == asio::error::would_block;
      // Those past the limit are told so, which holds each for a moment. Far past it, they are not.
      if (site_.connections.size() < std::size_t{2} * site_.settings.limits.connections + 64)
        std::make_shared<Connection>(std::move(socket), site_)->start();
    }
  }

  void tick() {
    const auto now = Clock::now();
    for (Connection* connection : site_.connections) connection->check_time(now);
    if (site_.is_stopping && site_.connections.empty()) {
      signals_.cancel();
      return;
    }
    if (!is_accepting_ && acceptor_.is_open()) await_clients();
    timer_.expires_after(std::chrono::milliseconds(100));
    timer_.async_wait([this](ErrorCode /*error*/) { tick(); });
  }

  // Requests in hand keep the model that they began with.
  void reload() {
    if (site_.is_stopping || is_reload_waiting_.exchange(true)) return;
    asio::post(loader_, [this] {
      is_reload_waiting_ = false;
      try {
        asio::post(site_.io, [this, served = Served::open(site_.settings, log_)]() mutable {
          log_(fmt::format("reloaded {} ({})", site_.settings.model, served->version));
          ++site_.metrics.reloads;
          asio::post(loader_, [old = std::exchange(site_.served, std::move(served))]() mutable {
            old.reset();
#ifdef __GLIBC__
            malloc_trim(0);
#endif
          });
        });
      } catch (const std::exception& error) {
        log_(fmt::format("keeping the old model: {}", error.what()));
        asio::post(site_.io, [this] { ++site_.metrics.failed_reloads; });
      }
    });
  }

  void stop() {
    if (std::exchange(site_.is_stopping, true)) return;
    log_("finishing the requests in hand; a second signal ends them");
    signals_.remove(SIGTERM);
    signals_.remove(SIGINT);
    accept_all();
    acceptor_.close();
  }

  Log log_;
  Site site_;
  asio::signal_set signals_{site_.io, SIGHUP};
  asio::steady_timer timer_{site_.io};
  Acceptor acceptor_{site_.io};
  asio::thread_pool loader_{1};
  std::atomic<bool> is_reload_waiting_ = false;
  bool is_accepting_ = false;
};

}  // namespace

void serve(const Settings& settings, const Log& log) {
  std::signal(SIGPIPE, SIG_IGN);  // a log that nobody reads must not end the server
  allow_open_files();
  Server(settings, log).run();
}

}  // namespace tagline::server
