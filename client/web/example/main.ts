// Plays the game alone. With `#host`, it makes a match on the relay that serves this page, and shows a link for a guest.
// The arrow keys move, and Escape skips.

import { type Frame, init, Ledger, Presenter, Scenes, TurnStream } from "intercut";

import text from "./gate.toml";
import { load, order, type Pair, save, start, step } from "./road.js";
import { draw, ownCamera, place } from "./world.js";

const part = (id: string): HTMLElement => document.getElementById(id)!;
addEventListener("error", ({ message }) => (part("status").textContent = message));

await init();
const match = { game: "gate", seats: ["Red", "Blue"] };
const invite = location.hash.slice(1);
const stream = await (invite === ""
  ? TurnStream.alone(match, new Scenes(text))
  : invite === "host"
    ? TurnStream.host(location.host, match, new Scenes(text))
    : TurnStream.join(invite, match));
if (stream.invites) {
  // A reload then returns to the seat.
  history.replaceState(null, "", `#${stream.invites.play}`);
  Object.assign(part("invite"), { href: location.href, textContent: "This is the link for a guest." });
}
const ledger = new Ledger();
const presenter = new Presenter(stream.scenes, { handBack: 0.7 });
let road = start();

function runTurns(): void {
  for (let due = stream.poll(ledger); due; due = stream.poll(ledger)) {
    if (due.kind === "start") road = start();
    else if (due.kind === "restore") road = load(due.state);
    else {
      const isLast = step(road, due, ledger, stream.scenes);
      stream.endTurn(ledger, save(road), isLast);
    }
  }
}

const keys = new Set<string>();
addEventListener("keyup", ({ key }) => keys.delete(key));
addEventListener("keydown", ({ key }) => (key === "Escape" ? presenter.skip() : keys.add(key)));
let sent: Pair = [0, 0];

function steer(): void {
  const axis = (more: string, less: string): number => Number(keys.has(more)) - Number(keys.has(less));
  const way: Pair = [axis("ArrowRight", "ArrowLeft"), axis("ArrowDown", "ArrowUp")];
  if (way.join() !== sent.join()) stream.send(order((sent = way)));
}

function showWords({ bars, line, question, isSkippable, summary }: Frame): void {
  part("bars").style.borderBlockWidth = `${bars}px`;
  part("line").textContent = question?.text ?? (line ? `${line.speaker}: ${line.text}` : (summary ?? ""));
  const options = question?.options ?? [];
  if (part("options").childElementCount !== options.length) {
    const button = (id: string, textContent: string): HTMLElement =>
      Object.assign(document.createElement("button"), { textContent, onclick: () => presenter.vote(id) });
    part("options").replaceChildren(...options.map(({ id, text }) => button(id, text)));
  }
  const hint =
    stream.status === "lobby" ? "Waiting for a guest." : isSkippable ? "Escape skips." : "The arrow keys move.";
  part("status").textContent = stream.status === "finished" ? `Finished with the hash ${stream.hash}` : hint;
  part("invite").hidden = stream.status !== "lobby";
}

stream.onNews(runTurns);
requestAnimationFrame(function onFrame() {
  runTurns();
  const { seat, fraction, speed } = stream;
  const view = { seat, camera: ownCamera, width: innerWidth, height: innerHeight, fraction, speed };
  const frame = presenter.frame(ledger, place(road, fraction), view);
  if (stream.isLive) stream.sendCommands(ledger, frame);
  if (stream.status === "playing" && seat !== undefined && !frame.isLocked) steer();
  draw(frame);
  showWords(frame);
  requestAnimationFrame(onFrame);
});
