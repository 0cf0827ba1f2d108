// The package's plain values. The axes are those of three.js: X is east, Y is up and -Z is north. Times are in seconds.

export type Point = [x: number, y: number, z: number];
/** A quaternion. With none, a camera or a figure faces north. */
export type Rotation = [x: number, y: number, z: number, w: number];
/** From 0 to 15. */
export type Seat = number;

export interface Camera {
  position: Point;
  rotation: Rotation;
  /** The vertical field of view over the whole window, in degrees. */
  fov: number;
}

/** How to play a scene. */
export interface PlayOptions {
  /** Who is to see it. It is otherwise for everyone. */
  seats?: Seat[];
  /** Whether a cutscene waits its turn, where it would have replaced another. */
  queue?: boolean;
  /** Among those that wait, a higher one goes ahead. */
  priority?: number;
  /** How long it may wait for its start. */
  expires?: number;
  /** The id of the subject who takes each role. */
  cast?: Record<string, number>;
  /** A whole number for each of the scene's values. */
  values?: Record<string, number>;
}

/** Something that the ledger recorded on this tick. Pass over any kind that you do not know. */
export type Change =
  | { kind: "started" | "queued"; scene: string }
  | { kind: "beat"; scene: string; name: string }
  | { kind: "answered"; scene: string; option: string }
  | { kind: "ended"; scene: string; reason: string }
  | { kind: "voted"; seat: Seat; option: string }
  | { kind: "skipped" | "left" | "returned"; seat: Seat };

export interface PresenterOptions {
  /** Such as `de`. With no such translation, scenes are shown as they are written. */
  language?: string;
  /** How many of your units make one of a scene's tiles. It is otherwise 1. */
  tile?: number;
  /** How long the camera takes to glide back as a scene ends. It otherwise cuts. */
  handBack?: number;
  /** For `{player}` in a text. */
  seatNames?: string[];
}

/** Someone or something that a camera can film, where it is drawn on this frame. */
export interface Subject {
  /** A whole number that stays the same from frame to frame. */
  id: number;
  /** What scenes call it, and any groups that they may name it by. */
  name: string;
  groups?: string[];
  /** Where its feet are. */
  position: Point;
  rotation?: Rotation;
  height?: number;
  radius?: number;
}

/** What cameras ask of the game. */
export interface Stage {
  subjects?: Subject[];
  /** The height of the ground. It is otherwise 0. */
  ground?(x: number, z: number): number;
  /** How far a sphere goes before scenery stops it, if any does. Neither the ground nor a subject is scenery. */
  cast?(from: Point, to: Point, radius: number): number | undefined;
  /** The size of an actor of this kind or model. */
  actorSize?(kind: string): { height: number; radius: number } | undefined;
}

/** A screen at one moment. */
export interface View {
  /** Whose it is. A spectator has none, and sees every scene. */
  seat: Seat | undefined;
  /** The player's own camera. Scenes are laid over it. */
  camera: Camera;
  /** In pixels. */
  width: number;
  height: number;
  /** How far the clock has gone from the ledger's tick toward the next, from 0 to 1. */
  fraction: number;
  /** How fast the match runs: 1 as a rule, and 0 in a pause. It is the rate of every sound. */
  speed?: number;
  /** Whether a reader's scene goes on by itself, as it should in a hidden tab. */
  autoAdvance?: boolean;
}

/** Its texts are never markup, so show them with `textContent`. */
export interface Line {
  speaker?: string;
  text: string;
  /** A page's heading. */
  title?: string;
  /** Draw any that you do not know as dialogue. */
  look: "dialogue" | "title" | "caption" | "page";
  mood?: string;
  /** The file of the speaker's picture, or else a camera that films them in a square. */
  portrait?: string;
  portraitCamera?: Camera;
}

export interface Question {
  text: string;
  options: { id: string; text: string; voters: Seat[] }[];
  /** There is none until it opens. */
  timeLeft?: number;
}

/** Something that a scene asks the game to show, on this screen alone. */
export interface Signal {
  name: string;
  subject?: string;
  position?: Point;
  data: Record<string, unknown>;
  /** How long ago it began. */
  time: number;
}

/** How to draw someone who has a part in the scene. */
export interface Performance {
  /** That of the subject. An actor is the scene's own, and has none: draw one of its `kind`. */
  id?: number;
  name: string;
  kind?: string;
  /** Whether it stands in for the subject of its name, who is to be hidden. */
  isDouble: boolean;
  position: Point;
  rotation: Rotation;
  gaze?: Point;
  speed: number;
  /** How far the mouth is open, from 0 to 1. */
  talk: number;
  clip?: string;
  clipTime: number;
}

/** Start each that is new at its offset, and stop each that is no longer listed. */
export interface Sound {
  id: string;
  /** It is a file, or else a cue for `cueSamples`. */
  file?: string;
  cue?: string;
  language?: string;
  bus: "voice" | "music" | "ambience" | "effects";
  offset: number;
  gain: number;
  rate: number;
  loops: boolean;
  position?: Point;
}

/** What to draw, play and allow. */
export interface Frame {
  /** The id of the scene on this screen, and this screen's place in it. */
  scene?: string;
  time: number;
  /** Outside scenes it is your own. */
  camera: Camera;
  /** How far away the sharp plane is, and the width of the lens's opening. */
  focus?: { distance: number; aperture: number };
  /** The height of the bar at the top and of that at the bottom, in pixels. */
  bars: number;
  /** The colour over the picture, in sRGB from 0 to 1. */
  fade?: [red: number, green: number, blue: number, opacity: number];
  /** A still or a video to lay over the world. */
  slide?: { file: string; time: number };
  line?: Line;
  /** Words for a sound that has just played. */
  caption?: string;
  /** What to tell someone who has just skipped. */
  summary?: string;
  /** A skipper gets it too. */
  question?: Question;
  /** Each of these comes on one frame, and each span on every frame for which it lasts. */
  signals: Signal[];
  spans: Signal[];
  performances: Performance[];
  sounds: Sound[];
  /** Where to move the player's own camera. It comes once. */
  leaveView?: Point;
  waitingFor: Seat[];
  /** Whether to drop the player's orders, selections and camera moves. */
  isLocked: boolean;
  isSkippable: boolean;
  hasNextLine: boolean;
  /** Something to tell the viewer or the author. It comes once. */
  notice?: string;
  /** The viewer's skip, vote and progress. Send them on every frame, by the stream or in your own input. */
  commands: Uint8Array;
}

/** A stream joins only matches of its own game. */
export interface Game {
  game: string;
  /** Raise it whenever the game's behaviour or its state's bytes change. It is otherwise 1. */
  rules?: number;
}

/** What a host decides, and every player is sent. */
export interface Match extends Game {
  /** The name of each. The match starts when all are taken. */
  seats: string[];
  /** For the game's random numbers, and for lotteries. */
  seed?: number | bigint;
  /** Anything that the game starts from, such as its map. */
  setup?: Uint8Array;
  /** The tick after which it ends, whatever the game does. */
  lastTick?: number;
}

/** A player's own choices. */
export interface Player {
  /** What others see. */
  name?: string;
  /** What a relay may need before it makes a match. */
  hostKey?: string;
  /** A second relay's address. For a host, the match goes on there if the first is lost. */
  spare?: string;
  /** With this, no other is tried. */
  transport?: "webtransport" | "websocket";
}

/** What the game must do next: go to its state before tick 0, load a state, or run one tick and call `endTurn`. */
export type Due =
  | { kind: "start" }
  | { kind: "restore"; state: Uint8Array }
  | { kind: "turn"; orders: { seat: Seat; bytes: Uint8Array }[] };

export type Status =
  "lobby" | "playing" | "stalled" | "paused" | "reconnecting" | "catchingUp" | "confirming" | "finished" | "closed";

/** Something that has happened outside the turns, such as `chat` or `paused`, in English. Show it as plain text. */
export interface Notice {
  kind: string;
  text: string;
}
