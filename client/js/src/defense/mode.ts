// Keeps what a match's script shows, which a snapshot carries only when it has changed.
import type { Choice, DefenseSnapshot, Mode } from "./messages";

export class ModeTracker {
  /** Empty in a match with no script. A new object whenever it has been sent again. */
  current: Mode = { objectives: [], areas: [], choices: [], ending: "", failed: false };

  /** The choice that waits for that seat's answer. */
  choiceOf(seat: number): Choice | undefined {
    return this.current.choices.find(({ player }) => player === seat);
  }

  /** Call it for every snapshot, in order. */
  apply({ mode }: DefenseSnapshot): void {
    this.current = mode ?? this.current;
  }
}
