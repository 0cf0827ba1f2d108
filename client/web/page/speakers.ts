// Plays what frames list, with Web Audio.

import { assetUrl, fetched } from "./assets.js";

/** A sound that is noticed within this many seconds of its start is played whole, and so a little late. */
const KEEPS_ITS_ATTACK = 0.12;
/** A sound starts afresh when it is this many seconds out. */
const LEAP = 0.25;
/** The seconds in which a change of level is mostly made, so that nothing clicks. */
const GLIDE = 0.01;
const MOST_SOUNDS = 128;

interface Voice {
  source: AudioBufferSourceNode;
  volume: GainNode;
  panner: StereoPannerNode;
  /** Where it should have got to, at a time on the audio's clock. */
  offset: number;
  at: number;
  isListed: boolean;
}

export const speakers: { onFault?: (message: string) => void } = {};

let output: { audio: AudioContext; master: GainNode } | undefined;
const buffers = new Map<string, AudioBuffer | undefined>();
const voices = new Map<bigint, Voice>();

function open(): { audio: AudioContext; master: GainNode } {
  if (!output) {
    const audio = new AudioContext();
    output = { audio, master: new GainNode(audio) };
    output.master.connect(audio.destination);
    // A browser keeps a page silent until someone has touched it.
    for (const input of ["pointerup", "keydown"]) addEventListener(input, () => void audio.resume(), { capture: true });
  }
  return output;
}

export function setMuted(isMuted: boolean): void {
  open().master.gain.value = isMuted ? 0 : 1;
}

export function addCue(name: string, sampleRate: number, samples: Float32Array): void {
  const buffer = new AudioBuffer({ length: samples.length / 2, numberOfChannels: 2, sampleRate });
  for (const side of [0, 1])
    buffer.copyToChannel(
      samples.filter((_, index) => index % 2 === side),
      side,
    );
  buffers.set(name, buffer);
}

export function prepareSound(name: string): void {
  const bytes = fetched(assetUrl(name));
  if (!bytes || buffers.has(name)) return;
  buffers.set(name, undefined);
  // Decoding uses up the bytes that it is given.
  open()
    .audio.decodeAudioData(bytes.slice().buffer)
    .then(
      (buffer) => buffers.set(name, buffer),
      () => speakers.onFault?.(`the sound ${name} stays silent: this browser cannot decode it`),
    );
}

export function sound(
  id: bigint,
  name: string,
  offset: number,
  gain: number,
  pan: number,
  rate: number,
  loops: boolean,
): void {
  const { audio, master } = open();
  const [buffer, now] = [buffers.get(name), audio.currentTime];
  if (!buffer || audio.state !== "running") return;
  let voice = voices.get(id);
  if (voice) {
    voice.offset += (now - voice.at) * voice.source.playbackRate.value;
    voice.at = now;
    if (voice.source.buffer !== buffer || Math.abs(voice.offset - offset) > LEAP) {
      stop(id, voice);
      voice = undefined;
    }
  }
  if (!voice) {
    if (voices.size >= MOST_SOUNDS || (!loops && offset >= buffer.duration)) return;
    const source = new AudioBufferSourceNode(audio, { buffer, loop: loops, playbackRate: rate });
    voice = {
      source,
      volume: new GainNode(audio, { gain }),
      panner: new StereoPannerNode(audio, { pan }),
      offset,
      at: now,
      isListed: true,
    };
    source.connect(voice.volume).connect(voice.panner).connect(master);
    source.start(now, offset < KEEPS_ITS_ATTACK ? 0 : offset % buffer.duration);
    voices.set(id, voice);
  }
  voice.isListed = true;
  voice.source.playbackRate.value = rate;
  voice.volume.gain.setTargetAtTime(gain, now, GLIDE);
  voice.panner.pan.setTargetAtTime(pan, now, GLIDE);
}

export function stopOtherSounds(): void {
  for (const [id, voice] of voices) {
    if (!voice.isListed) stop(id, voice);
    voice.isListed = false;
  }
}

function stop(id: bigint, { source, volume }: Voice): void {
  const now = source.context.currentTime;
  volume.gain.setTargetAtTime(0, now, GLIDE);
  source.stop(now + 5 * GLIDE);
  voices.delete(id);
}
