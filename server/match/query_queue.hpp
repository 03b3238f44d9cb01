// Where a match's tick leaves questions for its BuildPreview, which answers them on another thread. It
// keeps only the latest question of each asker, so however slow the answers, nothing piles up.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "server/games/defense/build_preview.hpp"
#include "shared/platform/worker_thread.hpp"
#include "server/match/room.hpp"

namespace redoubt::match {

// Has it run later, on another thread. Any thread may call it.
using PostJob = std::function<void(platform::Job job)>;

class SurveyDesk : public std::enable_shared_from_this<SurveyDesk> {
 public:
  using SharedBuildState = std::shared_ptr<const defense::BuildState>;

  SurveyDesk(defense::Setup setup, PostJob post_job);

  // The Survey goes straight to the link.
  void ask_preview(SharedBuildState build_state, std::shared_ptr<Link> link, PlayerId player,
                   const Preview& preview);
  // These leave the Survey for routes(). The second has nothing to carve or solve.
  void ask_routes(SharedBuildState build_state);
  void ask_routes(const nav::Routes& solved);
  // The latest Survey of the match as it is. Null before the first.
  [[nodiscard]] stream::SharedMessage routes() const;

 private:
  struct Question {
    SharedBuildState build_state;
    PlayerId player = kNoPlayer;  // nobody asks for the routes as they are
    std::shared_ptr<Link> link;
    Preview preview;
    std::shared_ptr<const nav::Routes> solved;  // in place of a situation
  };

  void ask(Question question);
  void send_for_surveyor();
  void answer_one();
  [[nodiscard]] defense::Survey work_out(const Question& question);

  const defense::Setup setup_;
  const PostJob post_job_;
  std::optional<defense::BuildPreview> preview_;  // the job's alone: one is out at a time

  mutable std::mutex mutex_;
  std::deque<Question> questions_;
  bool errand_out_ = false;
  stream::SharedMessage routes_;
};

}  // namespace redoubt::match
