// A page whose games are tower defense and "counter", the least game that uses the whole boundary.
// Its status is one byte, a count, and its one command adds to it.
import { PerspectiveCamera, Vector3 } from "three";
import type { GameType } from "../../../../client/web/src/engine/game_client";
import { MapScene } from "../../../../client/web/src/engine/render/map_scene";
import { element, onClick, setText } from "../../../../client/web/src/engine/ui/dom";
import { GAMES } from "../../../../client/web/src/games";
import { startShell } from "../../../../client/web/src/shell";

const counter: GameType = {
  name: "counter",
  title: "Counting",
  markup: `<template data-slot="bottom"><button id="count" class="panel"></button><i data-icon="own"></i></template>`,
  create({ match, stage, send }) {
    const scene = new MapScene(stage, match.welcome);
    const viewpoint = {
      camera: new PerspectiveCamera(),
      focus: new Vector3(32, 0, 32),
      distanceM: 40,
      sightM: 200,
    };
    viewpoint.camera.position.set(32, 30, 56);
    viewpoint.camera.lookAt(viewpoint.focus);
    onClick("#count", () => send({ type: "game", data: Uint8Array.of(1) }));
    return {
      setting: "Counting",
      goal: `Count to ${match.welcome.data[0]}`,
      receive(message) {
        if (message.type === "snapshot") setText(element("#count"), message.data[0]);
      },
      draw({ stepS }) {
        stage.fit();
        scene.draw(stepS);
        stage.render(viewpoint);
      },
    };
  },
};

startShell([...GAMES, counter]);
