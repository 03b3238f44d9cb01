"""The drill's invariants. Each check yields one sentence for each violation in the evidence."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from history import Event, Visit

Row = dict[str, Any]
TICKS_PER_SECOND = 30


@dataclass
class Evidence:
    events: list[Event]  # the clients' history, in order
    load_problems: dict[str, int]  # the load tester's errors, disconnects and desyncs
    writes: list[Row]  # of drill.writes, in order
    stored: list[Row]  # the matches that the database still has
    results: list[Row]  # as `redoubt admin results` lists them
    recoveries: dict[str, int]  # by outcome
    replays: dict[str, str]  # by match, why its replay failed verification, or nothing

    @cached_property
    def visits(self) -> dict[Visit, list[Event]]:
        visits = defaultdict(list)
        for event in self.events:
            visits[event["match"], event["client"]].append(event)
        return visits

    @cached_property
    def endings(self) -> dict[str, list[Event]]:
        """By match, the leaving of those who saw it end and had that confirmed as durable."""
        endings = defaultdict(list)
        for event in only("leave", self.events):
            if event["durable"] and event["phase"] in ("Won", "Lost"):
                endings[event["match"]].append(event)
        return endings


def only(name: str, events: list[Event]) -> list[Event]:
    return [event for event in events if event["event"] == name]


def is_durable_answer(event: Event) -> bool:
    """A refusal changes nothing, and some are never stored."""
    return bool(event["event"] == "answer" and event["durable"] and event["refusal"] == "Accepted")


def accepted(action: str, events: list[Event]) -> list[Event]:
    return [answer for answer in only("answer", events)
            if answer["action"] == action and answer["refusal"] == "Accepted"]


def who(event: Event) -> str:
    return f"match {event['match']}, client {event['client']}"


def sequences_survive(evidence: Evidence) -> Iterator[str]:
    for events in evidence.visits.values():
        highest = 0
        for event in events:
            if is_durable_answer(event):
                highest = max(highest, event["sequence"])
            elif event["event"] == "welcome" and event["last_sequence"] < highest:
                yield (f"{who(event)}: command {highest} was durable, but a later Welcome's "
                       f"last_sequence is {event['last_sequence']}")


def answers_repeat(evidence: Evidence) -> Iterator[str]:
    for events in evidence.visits.values():
        first = {answer["sequence"]: answer for answer in filter(is_durable_answer, events)}
        for repeat in only("repeat", events):
            was, now = ({key: answer[key] for key in ("tick", "refusal", "structure")}
                        for answer in (first[repeat["sequence"]], repeat))
            is_rate_limit = now["refusal"] == "TooFast" and now["tick"] == 0
            if was != now and not is_rate_limit:
                yield f"{who(repeat)}: command {repeat['sequence']} got {was}, and later {now}"


def structures_stand_once(evidence: Evidence) -> Iterator[str]:
    for events in evidence.visits.values():
        builds, sales = accepted("Build", events), accepted("Sell", events)
        for leave in only("leave", events):
            standing = set(leave["structures"])
            built, sold = ({each["structure"] for each in answers} for answers in (builds, sales))
            surely_built, surely_sold = (
                {each["structure"] for each in answers
                 if each["durable"] and each["tick"] <= leave["tick"]}
                for answers in (builds, sales))
            for wrong, what in ((surely_built - sold - standing, "was built durably, but is gone"),
                                (surely_sold & standing, "was sold durably, but stands"),
                                (standing - built, "stands, but no answer told of it")):
                yield from (f"{who(leave)}: structure {each} {what}" for each in sorted(wrong))


def results_count_each_build_once(evidence: Evidence) -> Iterator[str]:
    results = {result["match"]: result for result in evidence.results}
    for match, leaves in evidence.endings.items():
        for leave in leaves if match in results else []:
            events = evidence.visits[match, leave["client"]]
            seat = only("welcome", events)[-1]["seat"] + 1
            builds = accepted("Build", events)
            least = sum(build["durable"] for build in builds)
            counted = sum(player["stats"].get("built", 0)
                          for player in results[match]["players"] if player["seat"] == seat)
            if not least <= counted <= len(builds):
                yield (f"{who(leave)}: {len(builds)} builds were accepted and {least} of them "
                       f"durable, but the result counts {counted}")


def recoveries_are_exact(evidence: Evidence) -> Iterator[str]:
    for outcome, count in evidence.recoveries.items():
        if outcome != "exact" and count > 0:
            yield f"{count} recoveries had the outcome {outcome}"


def replays_verify(evidence: Evidence) -> Iterator[str]:
    for match in evidence.endings:
        if complaint := evidence.replays.get(match, "it was not verified"):
            yield f"the replay of match {match}: {complaint}"


def writes_are_fenced(evidence: Evidence) -> Iterator[str]:
    latest: dict[str, int] = {}
    writers: dict[tuple[str, int], str] = {}
    for write in evidence.writes:
        match, epoch, writer = write["match_id"], write["epoch"], write["writer"]
        what = f"match {match}: at {write['at']}, {writer} wrote in epoch {epoch}"
        if epoch != write["current_epoch"]:
            yield f"{what}, but the match was in epoch {write['current_epoch']}"
        if epoch < latest.get(match, epoch):
            yield f"{what}, after a write in epoch {latest[match]}"
        if writers.setdefault((match, epoch), writer) != writer:
            yield f"{what}, as {writers[match, epoch]} had"
        latest[match] = max(epoch, latest.get(match, epoch))


def clients_see_one_match(evidence: Evidence) -> Iterator[str]:
    """A command that is sent after another's durable answer cannot take effect before that one.
    Chat is no part of the game's state, so a match may resume before a line's tick."""
    answers = [event for event in evidence.events
               if is_durable_answer(event) and event["action"] != "Chat"]
    moments = sorted([(answer["at"], True, index) for index, answer in enumerate(answers)]
                     + [(answer["sent"], False, index) for index, answer in enumerate(answers)])
    reached: dict[str, int] = defaultdict(int)
    for _, has_come, index in moments:
        answer = answers[index]
        if has_come:
            reached[answer["match"]] = max(reached[answer["match"]], answer["tick"])
        elif answer["tick"] < reached[answer["match"]]:
            yield (f"{who(answer)}: command {answer['sequence']} was durable at tick "
                   f"{answer['tick']}, though sent after tick {reached[answer['match']]} was")
    ids = Counter((build["match"], build["structure"]) for build in accepted("Build", answers))
    for (match, structure), count in ids.items():
        if count > 1:
            yield f"match {match}: {count} durable builds were each given the id {structure}"


def results_are_recorded_once(evidence: Evidence) -> Iterator[str]:
    recorded = defaultdict(list)
    for result in evidence.results:
        recorded[result["match"]].append((result["ending"], result["seconds"]))
    for match in sorted({*recorded, *evidence.endings}):
        seen = {(leave["phase"].lower(), leave["elapsed_ticks"] // TICKS_PER_SECOND)
                for leave in evidence.endings.get(match, [])}
        if len(recorded[match]) != 1:
            yield f"match {match} ended, and has {len(recorded[match])} results"
        elif seen - {*recorded[match]}:
            yield f"match {match}: its result is {recorded[match][0]}, but players saw {seen}"


def matches_survive(evidence: Evidence) -> Iterator[str]:
    kept = {row["id"] for row in evidence.stored if row["set_aside"] is None}
    kept |= {result["match"] for result in evidence.results if result["ending"] in ("won", "lost")}
    for match in sorted({match for match, _ in evidence.visits} - kept):
        yield f"match {match} neither was played to its end nor can go on"


def players_return(evidence: Evidence) -> Iterator[str]:
    for event in only("give_up", evidence.events):
        yield f"{who(event)} gave up: {event['why']}"
    for problem, count in evidence.load_problems.items():
        yield f"the load tester, {count} times: {problem}"


def evidence_suffices(evidence: Evidence) -> Iterator[str]:
    """So that no other check passes for want of anything to check."""
    for what, count in amounts(evidence).items():
        if count == 0:
            yield f"there were no {what}"


def amounts(evidence: Evidence) -> dict[str, int]:
    durable = list(filter(is_durable_answer, evidence.events))
    return {
        "durable commands": len(durable),
        "durable builds": len(accepted("Build", durable)),
        "repeated commands": len(only("repeat", evidence.events)),
        "returns to a seat": sum(len(only("welcome", events)[1:])
                                 for events in evidence.visits.values()),
        "exact recoveries": evidence.recoveries.get("exact", 0),
        "changes of writer": sum(
            count - 1 for count in Counter(match for match, _ in {
                (write["match_id"], write["epoch"]) for write in evidence.writes}).values()),
        "matches played to their end": len(evidence.endings),
    }


CHECKS: dict[str, Callable[[Evidence], Iterator[str]]] = {check.__name__: check for check in (
    sequences_survive, answers_repeat, structures_stand_once, results_count_each_build_once,
    recoveries_are_exact, replays_verify, writes_are_fenced, clients_see_one_match,
    results_are_recorded_once, matches_survive, players_return, evidence_suffices,
)}


def violations_in(evidence: Evidence) -> dict[str, list[str]]:
    return {name: list(check(evidence)) for name, check in CHECKS.items()}
