#include "server/match/query_queue.hpp"

#include <algorithm>
#include <utility>

#include "server/match/messages.hpp"

namespace redoubt::match {

SurveyDesk::SurveyDesk(defense::Setup setup, PostJob post_job)
    : setup_(std::move(setup)), post_job_(std::move(post_job)) {}

void SurveyDesk::ask_preview(SharedBuildState build_state, std::shared_ptr<Link> link, PlayerId player,
                             const Preview& preview) {
  ask({std::move(build_state), player, std::move(link), preview});
}

void SurveyDesk::ask_routes(SharedBuildState build_state) { ask({std::move(build_state)}); }

void SurveyDesk::ask_routes(const nav::Routes& solved) {
  ask({.solved = std::make_shared<const nav::Routes>(solved)});
}

stream::SharedMessage SurveyDesk::routes() const {
  const std::scoped_lock lock(mutex_);
  return routes_;
}

// A newer question takes the older one's place in the queue, so a busy asker is not starved.
void SurveyDesk::ask(Question question) {
  const std::scoped_lock lock(mutex_);
  const auto older = std::ranges::find(questions_, question.player, &Question::player);
  (older != questions_.end() ? *older : questions_.emplace_back()) = std::move(question);
  if (!std::exchange(errand_out_, true)) send_for_surveyor();
}

void SurveyDesk::send_for_surveyor() {
  post_job_([weak = weak_from_this()] {
    if (const std::shared_ptr<SurveyDesk> desk = weak.lock()) desk->answer_one();
  });
}

// One question an job, so that matches take turns.
void SurveyDesk::answer_one() {
  std::unique_lock lock(mutex_);
  const Question question = std::move(questions_.front());
  questions_.pop_front();
  lock.unlock();

  const std::shared_ptr<Link>& link = question.link;
  stream::SharedMessage message = make_survey(question.preview.sequence, work_out(question));
  if (link) link->send(message);

  lock.lock();
  // Most builds move no route, and then nobody needs to be told.
  if (!link && (!routes_ || *routes_ != *message)) routes_ = std::move(message);
  errand_out_ = !questions_.empty();
  if (errand_out_) send_for_surveyor();
}

defense::Survey SurveyDesk::work_out(const Question& question) {
  const auto& [build_state, player, link, preview, solved] = question;
  if (solved) return defense::survey_routes(*setup_.level, solved->mesh, solved->field);
  if (!preview_) preview_.emplace(setup_);
  return link ? preview_->after(*build_state, player, preview.builds)
              : preview_->as_it_is(*build_state);
}

}  // namespace redoubt::match
