// Boost.Beast parses and serializes HTTP messages. It is header-only, so it adds no shared library
// to other commands. Each connection has a thread, since most handlers are CPU-bound and some wait
// for a subprocess.
#include "http.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <optional>
#include <thread>

#include "base/error.hpp"
#include "logging/event.hpp"
#include "platform/polling.hpp"
#include "url.hpp"

namespace thalweg::server {
namespace {

namespace http = boost::beast::http;
using boost::asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using RequestHandler = std::function<Response(const Request&)>;
using Parser = http::request_parser<http::string_body>;
using namespace std::chrono_literals;

constexpr std::uint32_t max_header_bytes = 32 << 10;

std::string_view to_string_view(boost::beast::string_view text) {
  return {text.data(), text.size()};
}

// A socket whose operations time out at `deadline`, so that an idle client cannot hold a thread.
struct TimedSocket {
  tcp::socket socket;
  Clock::time_point deadline;

  std::size_t retry_until_ready(platform::IoOperation io_operation, error_code& error,
                                const auto& operation) {
    for (;;) {
      const std::size_t size = operation();
      const auto remaining = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      if (remaining <= 0ms) error = boost::asio::error::timed_out;
      if (error != boost::asio::error::would_block) return size;
      platform::wait_until_ready(socket.native_handle(), io_operation, remaining);
    }
  }
  std::size_t read_some(const auto& buffers, error_code& error) {
    return retry_until_ready(platform::IoOperation::read, error,
                             [&] { return socket.read_some(buffers, error); });
  }
  std::size_t write_some(const auto& buffers, error_code& error) {
    return retry_until_ready(platform::IoOperation::write, error,
                             [&] { return socket.write_some(buffers, error); });
  }
  // Beast's stream concepts require these overloads to be declared.
  std::size_t read_some(const auto& buffers);
  std::size_t write_some(const auto& buffers);
};

class Connection {
 public:
  explicit Connection(tcp::socket socket)
      : stream_{std::move(socket)},
        address_(stream_.socket.local_endpoint().address().to_string()) {
    stream_.socket.non_blocking(true);
    stream_.socket.set_option(tcp::no_delay(true));
  }

  // Returns false if the connection must be closed. That includes a request whose body was not
  // read, so that the body is never parsed as another request.
  bool handle_next_request(const RequestHandler& handler) {
    Parser parser;
    parser.header_limit(max_header_bytes);
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    stream_.deadline = Clock::now() + 15s;
    read_header(stream_, buffer_, parser, error_);
    if (error_ == http::error::header_limit)
      return send(make_error_response({431, "The headers are past the limit of 32 kB."}), false);
    if (error_ == http::error::end_of_stream || error_ == boost::asio::error::timed_out)
      return false;
    if (error_) return send(make_error_response({400, "This is not an HTTP request."}), false);
    Response response = handle_request(parser, handler);
    return send(std::move(response), parser.is_done() && parser.keep_alive(),
                parser.get().method() == http::verb::head);
  }

  // Closing a socket with unread bytes resets the connection, which could discard the response.
  void drain_before_close() {
    stream_.socket.shutdown(tcp::socket::shutdown_send);
    stream_.deadline = Clock::now() + 2s;
    buffer_.clear();
    for (error_.clear(); !error_;) stream_.read_some(buffer_.prepare(1 << 16), error_);
  }

  bool send(Response response, bool keep_alive, bool omits_body = false) {
    http::response<http::string_body> message(static_cast<http::status>(response.status), 11,
                                              std::move(response.body));
    response.headers.insert({{"Content-Type", std::string(response.content_type)},
                             {"Cache-Control", "no-store"},
                             {"X-Content-Type-Options", "nosniff"},
                             {"Connection", keep_alive ? "keep-alive" : "close"}});
    for (const auto& [name, value] : response.headers)
      message.set({name.data(), name.size()}, value);
    if (response.status >= 200) message.prepare_payload();
    if (omits_body) message.body().clear();
    stream_.deadline = Clock::now() + 10min;
    write(stream_, message, error_);
    return keep_alive && !error_;
  }

 private:
  std::string read_body(Parser& parser, std::size_t max_bytes) {
    const auto make_size_error = [&] {
      return HttpError(413,
                       fmt::format("The request is past the limit of {} MB.", max_bytes >> 20));
    };
    if (parser.content_length().value_or(0) > max_bytes) throw make_size_error();
    if (boost::beast::iequals(parser.get()[http::field::expect], "100-continue"))
      send({.status = 100}, true);
    parser.body_limit(max_bytes);
    // `body_limit` bounds the chunk data; this bounds the chunk framing.
    buffer_.max_size(1 << 20);
    if (parser.content_length().value_or(0) > 1 << 12) buffer_.reserve(1 << 16);
    stream_.deadline = Clock::now() + 10min;
    if (!parser.is_done()) read(stream_, buffer_, parser, error_);
    if (error_ == http::error::body_limit) throw make_size_error();
    if (error_) throw_input_error("The request's body did not arrive whole.");
    return std::move(parser.get().body());
  }

  Response handle_request(Parser& parser, const RequestHandler& handler) try {
    Request request{
        .method = to_string_view(parser.get().method_string()),
        .local_address = address_,
        .get_header = [&](const char* name) { return to_string_view(parser.get()[name]); },
        .read_body = [&](std::size_t max_bytes) { return read_body(parser, max_bytes); }};
    parse_request_target(to_string_view(parser.get().target()), request);
    return handler(request);
  } catch (const HttpError& http_error) {
    return make_error_response(http_error);
  } catch (const std::exception& error) {
    return make_error_response({dynamic_cast<const InputError*>(&error) != nullptr ? 400 : 500,
                                logging::get_diagnostic(error)});
  }

  TimedSocket stream_;
  std::string address_;
  boost::beast::flat_buffer buffer_;
  error_code error_;
};

boost::asio::ip::address parse_ip_address(const std::string& text) {
  error_code error;
  const auto address =
      boost::asio::ip::make_address(text == "localhost" ? "127.0.0.1" : text, error);
  if (error)
    throw_input_error("--host: \"{}\" is not an IP address. Give one such as 127.0.0.1.", text);
  return address;
}

}  // namespace

struct Listener::Socket {
  boost::asio::io_context context;
  std::optional<tcp::acceptor> acceptor;
  std::atomic<std::size_t> connection_count = 0;

  void serve_next_connection(const RequestHandler& handler) {
    Connection connection(acceptor->accept());
    const std::shared_ptr<void> count_guard(nullptr, [this](void*) { --connection_count; });
    if (++connection_count > max_connection_count) {
      connection.send(make_error_response({503, "The server has too many connections. Try again."}),
                      false);
    } else {
      while (connection.handle_next_request(handler)) {
      }
    }
    connection.drain_before_close();
  }
};

Listener::Listener(const std::string& address, int port) : socket_(std::make_unique<Socket>()) {
  try {
    socket_->acceptor.emplace(socket_->context, tcp::endpoint(parse_ip_address(address), port));
  } catch (const boost::system::system_error& error) {
    throw_input_error("Cannot listen on {}, port {}: {}. Choose another --port or --host.", address,
                      port, error.code().message());
  }
}

Listener::~Listener() = default;

int Listener::port() const { return socket_->acceptor->local_endpoint().port(); }

void Listener::serve(const RequestHandler& handler) {
  constexpr std::size_t rejection_thread_count = 8;
  const auto run_worker = [&] {
    for (;;) {
      try {
        socket_->serve_next_connection(handler);
      } catch (const std::exception&) {
        // The client disconnected, or file descriptors are temporarily exhausted.
        std::this_thread::sleep_for(10ms);
      }
    }
  };
  std::vector<std::jthread> threads(max_connection_count + rejection_thread_count);
  for (std::jthread& thread : threads) thread = std::jthread(run_worker);
}

}  // namespace thalweg::server
