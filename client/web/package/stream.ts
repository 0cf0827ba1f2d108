// The turns of one match.

import { host, join, type Ledger, plainInvite, type Scenes, Setup, Turns } from "../generated/package/package.js";
import { Driver } from "../link/driver.js";
import { Seat as SeatStore } from "../link/seats.js";
import type { Due, Frame, Game, Match, Notice, Player, Seat, Status } from "./types.js";

interface Entry {
  seat?: Seat;
  seatNames: string[];
  seed: string;
  setup: Uint8Array;
  invites?: { play: string; spectate: string };
}

/** One client in one match. On each frame, `poll` until nothing is due, and answer each turn with `endTurn`. */
export class TurnStream {
  /** This player's. A spectator has none. */
  readonly seat: Seat | undefined;
  readonly seatNames: string[];
  readonly seed: bigint;
  readonly setup: Uint8Array;
  /** The host's. Play these, so that every ledger has the same. */
  readonly scenes: Scenes;
  /** Only the host is given them. */
  readonly invites: { play: string; spectate: string } | undefined;
  readonly #turns: Turns;
  readonly #driver: Driver | undefined;
  readonly #store: SeatStore | undefined;

  private constructor(turns: Turns, driver?: Driver, store?: SeatStore) {
    const entry = turns.entry() as Entry;
    this.seat = entry.seat;
    this.seatNames = entry.seatNames;
    this.seed = BigInt(entry.seed);
    this.setup = entry.setup;
    this.invites = entry.invites;
    this.scenes = turns.scenes();
    this.#turns = turns;
    this.#driver = driver;
    this.#store = store;
  }

  /** A match for one player, with no relay. Any other seats count as having left. */
  static alone(match: Match, scenes: Scenes): TurnStream {
    return new TurnStream(Turns.alone(new Setup(match, scenes)));
  }

  /** Makes a match on the relay at `HOST:PORT`, and takes its first seat. */
  static async host(relay: string, match: Match, scenes: Scenes, player: Player = {}): Promise<TurnStream> {
    const store = new SeatStore();
    const link = host(relay, new Setup(match, scenes), player, store);
    const driver = new Driver(link, player.transport);
    const stream = new TurnStream(await driver.entry(() => Turns.of(link)), driver, store);
    if (stream.invites) await store.claim(plainInvite(stream.invites.play));
    return stream;
  }

  /** Plays or spectates, as the invite allows. After a reload, the same invite returns to the seat, the host's too. */
  static async join(invite: string, { game, rules = 1 }: Game, player: Player = {}): Promise<TurnStream> {
    const store = await new SeatStore().claim(plainInvite(invite));
    try {
      const link = join(invite, game, rules, player, store);
      const driver = new Driver(link, player.transport);
      return new TurnStream(await driver.entry(() => Turns.of(link)), driver, store);
    } catch (error) {
      store.release();
      throw error;
    }
  }

  /** Calls this whenever a turn may be due. A hidden tab gets no frames, so run the turns from here too. */
  onNews(listener: (() => void) | undefined): void {
    if (this.#driver) this.#driver.onNews = listener;
  }

  /**
   * Says what is due, if anything is. The first answer is a start or a restore, which also fills the ledger. Give it that
   * same ledger from then on, and never step or load that yourself. It throws what has ended the match.
   */
  poll(ledger: Ledger): Due | undefined {
    const due = this.#turns.poll(ledger) as Due | undefined;
    if (!due) this.#driver?.flush();
    return due;
  }

  /** `state` is the whole game, as the same bytes on every machine. Players compare its hash, and return from it. */
  endTurn(ledger: Ledger, state: Uint8Array, isLast = false): void {
    this.#turns.endTurn(ledger, state, isLast);
  }

  /** Sends an order of up to 64 KiB. It comes back once, in the same turn everywhere. In a pause or an outage it waits. */
  send(order: Uint8Array): void {
    this.#turns.send(order);
    this.#driver?.flush();
  }

  /** Sends a frame's commands, unless they are on their way. Call it on every frame. */
  sendCommands(ledger: Ledger, frame: Frame): void {
    this.#turns.command(ledger, frame.commands);
    this.#driver?.flush();
  }

  /** Asks for a pause, out of this player's budget, or ends anyone's. The answer comes as a notice. */
  setPaused(isPaused: boolean): void {
    this.#turns.setPaused(isPaused);
  }

  /** Asks for another speed, where 1 is normal. Only the first connected seat may. */
  setSpeed(factor: number): void {
    this.#turns.setSpeed(factor);
  }

  chat(text: string): void {
    this.#turns.chat(text);
  }

  /** The next thing that a poll has found to tell the player. */
  takeNotice(): Notice | undefined {
    return this.#turns.notice() as Notice | undefined;
  }

  /** Says goodbye. Call it when the match has finished too, so that its timer stops. */
  leave(): void {
    this.#turns.leave();
    this.onNews(undefined);
    this.#driver?.flush();
    this.#store?.release();
  }

  /** Where it stood at its last poll. */
  get status(): Status {
    return this.#turns.status as Status;
  }

  /** For the view. Draw the game that far from the tick before to the last one. */
  get fraction(): number {
    return this.#turns.fraction;
  }

  /** For the view. */
  get speed(): number {
    return this.#turns.speed;
  }

  /** Whether the game has caught up. Until it has, its ticks are the past, so take no frames for them. */
  get isLive(): boolean {
    return this.#turns.isLive;
  }

  /** What the players compare: the hash of the game and the ledger after the last turn. */
  get hash(): string {
    return this.#turns.hash;
  }

  /** What the connection is by, while there is one. */
  get transport(): Player["transport"] {
    return this.#driver?.transport;
  }
}
