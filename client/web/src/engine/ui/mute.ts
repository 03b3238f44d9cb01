// The button that silences the game, on this visit and the next.
import { loadSetting, saveSetting } from "../settings";
import type { Sound } from "../sound/sound";
import { element, onClick, setPressed } from "./dom";
import { showIcon } from "./icons";

export function setUpMute(sound: Sound): void {
  const mute = (muted: boolean) => {
    sound.muted = muted;
    saveSetting("sound", muted ? "off" : "on");
    setPressed(element("#mute"), muted);
    showIcon(element("#mute .icon"), muted ? "muted" : "sound");
  };
  mute(loadSetting("sound") === "off");
  onClick("#mute", () => {
    mute(!sound.muted);
  });
}
