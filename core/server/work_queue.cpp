#include "core/server/work_queue.hpp"

#include <boost/asio/post.hpp>

#include "core/base/suggest.hpp"
#include "core/base/workers.hpp"

namespace tagline::server {
namespace {

constexpr std::size_t max_batch_jobs = 32;
constexpr std::size_t max_batch_bytes = 8 << 10;

// The reader of a file learns from its records' spans how the later ones are meant. A flat record
// has none, and one of a single member has no text for them to be of.
bool teaches_nothing(std::string_view record) {
  std::array<int, 3> counts{};  // of these, outside strings
  constexpr std::string_view marks = "{[:";
  bool is_in_string = false;
  for (std::size_t at = 0; at < record.size(); at += record[at] == '\\' ? 2 : 1) {
    is_in_string = is_in_string != (record[at] == '"');
    if (is_in_string) continue;
    if (const std::size_t mark = marks.find(record[at]); mark != marks.npos) ++counts[mark];
  }
  return counts[0] == 1 && (counts[1] == 0 || counts[2] == 1);
}

// Such a body is one line of JSONL, which can neither run into the next nor change its answer.
bool is_one_record(const WorkQueue::Job& job) {
  std::string_view body = job.body;
  if (body.ends_with('\n')) body.remove_suffix(1);
  return job.route->takes_jsonl && body.size() < max_batch_bytes && body.starts_with('{') &&
         body.ends_with('}') && body.find('\n') == body.npos && body.find('\r') == body.npos &&
         teaches_nothing(body);
}

std::vector<Reply> answer_all(const std::vector<WorkQueue::Job>& jobs) {
  if (jobs.size() > 1) {
    std::string lines;
    for (const auto& job : jobs) lines.append(job.body) += '\n';
    const Reply all = answer_post(*jobs[0].route, *jobs[0].served, lines);
    const core::Names records =
        core::split(std::string_view(all.body).substr(0, all.body.size() - 1), '\n');
    if (all.status == 200 && records.size() == jobs.size())
      return core::transformed(records,
                               [](const auto& record) { return Reply{200, record + '\n'}; });
  }
  // Singly, so that a bad one fails alone.
  return core::transformed(
      jobs, [](const auto& job) { return answer_post(*job.route, *job.served, job.body); });
}

}  // namespace

WorkQueue::WorkQueue(boost::asio::io_context& io, std::uint32_t threads)
    : io_(io), idle_threads_(core::Workers(threads).size()), pool_(idle_threads_) {}

void WorkQueue::add(Job job) {
  waiting_.push_back(std::move(job));
  start_jobs();
}

std::vector<WorkQueue::Job> WorkQueue::take_batch() {
  std::vector<Job> batch;
  for (std::size_t bytes = 0;
       !waiting_.empty() && batch.size() < max_batch_jobs && bytes < max_batch_bytes;
       waiting_.pop_front()) {
    Job& job = waiting_.front();
    if (!batch.empty() &&
        (job.served != batch[0].served || !is_one_record(batch[0]) || !is_one_record(job)))
      break;
    if (job.is_wanted()) bytes += batch.emplace_back(std::move(job)).body.size();
  }
  return batch;
}

void WorkQueue::start_jobs() {
  while (idle_threads_ > 0) {
    std::vector<Job> batch = take_batch();
    if (batch.empty()) return;
    --idle_threads_;
    boost::asio::post(pool_, [this, jobs = std::move(batch)]() mutable {
      std::vector<Reply> answers = answer_all(jobs);
      boost::asio::post(io_,
                        [this, done = std::move(jobs), replies = std::move(answers)]() mutable {
                          ++idle_threads_;
                          for (std::size_t i = 0; i < done.size(); ++i)
                            done[i].finish(std::move(replies[i]));
                          start_jobs();
                        });
    });
  }
}

}  // namespace tagline::server
