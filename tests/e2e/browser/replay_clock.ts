// A clock for pages that show a replay.

/** Runs in a page. Each frame comes a second after the last by its clock, on any machine. */
export function secondPerFrame(): void {
  const request = requestAnimationFrame;
  let nowMs = 0;
  const show = (draw: FrameRequestCallback) => () => {
    draw((nowMs += 1000));
  };
  window.requestAnimationFrame = (draw) => window.setTimeout(() => request(show(draw)), 100);
}
