// The game: two heroes meet a toll-keeper, vote, and walk through his gate. It is in whole centimetres, since floats may
// differ between browsers. North is -Z.

import type { Due, Ledger, Scenes } from "intercut";

export const GATE = -300;
const TOLL = 120;
const PACE = 20;

export type Pair = [x: number, z: number];

export interface Road {
  isOpen: boolean;
  heroes: { at: Pair; was: Pair; way: Pair; isHere: boolean }[];
}

export function start(): Road {
  const places: Pair[] = [
    [-80, 200],
    [140, 300],
  ];
  return { isOpen: false, heroes: places.map((at) => ({ at, was: at, way: [0, 0], isHere: true })) };
}

export const save = (road: Road): Uint8Array => new TextEncoder().encode(JSON.stringify(road));
export const load = (state: Uint8Array): Road => JSON.parse(new TextDecoder().decode(state)) as Road;
export const order = ([x, z]: Pair): Uint8Array => Uint8Array.of(x + 1, z + 1);

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** Runs one tick, and says whether it was the last. */
export function step(road: Road, { orders }: Due & { kind: "turn" }, ledger: Ledger, scenes: Scenes): boolean {
  for (const {
    seat,
    bytes: [x = 1, z = 1],
  } of orders) {
    const hero = road.heroes[seat];
    if (hero) hero.way = [Math.sign(x - 1), Math.sign(z - 1)];
  }
  for (const change of ledger.changes) {
    if (change.kind === "answered") road.isOpen = true;
    const hero = (change.kind === "left" || change.kind === "returned") && road.heroes[change.seat];
    if (hero) hero.isHere = change.kind === "returned";
  }
  if (ledger.tick === 40) ledger.play(scenes, "toll");
  for (const hero of road.heroes) {
    const [[x, z], [east, south]] = [hero.at, hero.way];
    hero.was = hero.at;
    hero.at = [clamp(x + PACE * east, -180, 180), clamp(z + PACE * south, road.isOpen ? 3 * GATE : TOLL, 600)];
  }
  return road.isOpen && road.heroes.every(({ at, isHere }) => at[1] < 2 * GATE || !isHere);
}
