import { init, Ledger, Presenter, Scenes } from "intercut";

await init();
const scenes = new Scenes(`[scenes.hello]
length = 3
lines = [{ at = 0, speaker = "Hilde", text = "Who goes there?" }]`);
const ledger = new Ledger();
const presenter = new Presenter(scenes);

// On each tick, twenty times a second:
ledger.beginTick();
ledger.endRecords();
if (ledger.tick === 0) ledger.play(scenes, "hello");

// On each frame:
const camera = { position: [0, 5, 10], rotation: [0, 0, 0, 1], fov: 45 };
const frame = presenter.frame(ledger, {}, { seat: 0, camera, width: 1280, height: 720, fraction: 0 });
console.log(frame.line.text);
