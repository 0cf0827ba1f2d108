// The picture, in three.js.

import type { Camera, Frame, Stage } from "intercut";
import * as THREE from "three";

import { GATE, type Road } from "./road.js";

const HEIGHT = 1.6;
const RADIUS = 0.35;

const renderer = new THREE.WebGLRenderer({ antialias: true });
document.body.prepend(renderer.domElement);
const scene = new THREE.Scene();
scene.background = new THREE.Color("skyblue");
scene.add(
  new THREE.HemisphereLight("white", "darkolivegreen", 2),
  new THREE.DirectionalLight("white", 1.5).translateX(3).translateZ(2),
);

function add(geometry: THREE.BufferGeometry, color: string, parent: THREE.Object3D = scene): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color }));
  parent.add(mesh);
  return mesh;
}

add(new THREE.PlaneGeometry(200, 200).rotateX(-Math.PI / 2), "olivedrab");
for (const x of [-7, 7]) add(new THREE.BoxGeometry(10, 3, 0.6), "slategray").position.set(x, 1.5, GATE / 100);
const gate = add(new THREE.BoxGeometry(4, 2.6, 0.2), "saddlebrown").translateZ(GATE / 100);

function figure(name: string, color: string): THREE.Mesh {
  const body = add(new THREE.CapsuleGeometry(RADIUS, HEIGHT - 2 * RADIUS).translate(0, HEIGHT / 2, 0), color);
  for (const x of [-0.12, 0.12])
    add(new THREE.SphereGeometry(0.05), "black", body).position.set(x, 0.85 * HEIGHT, -0.3);
  return Object.assign(body, { name });
}

const heroes = [figure("Hilde", "firebrick"), figure("Orm", "royalblue")];
const cast = [...heroes, figure("Grask", "limegreen").rotateY(Math.PI)];
const actors = new Map<string, THREE.Mesh>();
const camera = new THREE.PerspectiveCamera();

const tilt = new THREE.Quaternion().setFromEuler(new THREE.Euler(-0.6, 0, 0));
export const ownCamera: Camera = { position: [0, 7, 10], rotation: tilt.toArray(), fov: 45 };

/** Puts everyone where they are between two ticks, and gives that to the cameras. */
export function place(road: Road, fraction: number): Stage {
  gate.position.y = road.isOpen ? 4 : 1.3;
  for (const [seat, { at, was }] of road.heroes.entries()) {
    const [from, to] = [new THREE.Vector3(was[0], 0, was[1]), new THREE.Vector3(at[0], 0, at[1])];
    heroes[seat]?.position.lerpVectors(from, to, fraction).divideScalar(100);
    if (!from.equals(to)) heroes[seat]?.rotation.set(0, Math.atan2(from.x - to.x, from.z - to.z), 0);
  }
  const size = { height: HEIGHT, radius: RADIUS };
  return {
    subjects: cast.map(({ id, name, position, quaternion }) => ({
      id,
      name,
      position: position.toArray(),
      rotation: quaternion.toArray(),
      ...size,
    })),
    actorSize: () => size,
  };
}

export function draw(frame: Frame): void {
  for (const actor of actors.values()) actor.visible = false;
  for (const { name, position, rotation } of frame.performances.filter(({ id }) => id === undefined)) {
    const actor = actors.get(name) ?? figure(name, "seagreen");
    actors.set(name, actor);
    actor.visible = true;
    actor.position.fromArray(position);
    actor.quaternion.fromArray(rotation);
  }
  camera.position.fromArray(frame.camera.position);
  camera.quaternion.fromArray(frame.camera.rotation);
  Object.assign(camera, { fov: frame.camera.fov, aspect: innerWidth / innerHeight }).updateProjectionMatrix();
  const { width, height } = renderer.domElement;
  if (width !== innerWidth || height !== innerHeight) renderer.setSize(innerWidth, innerHeight);
  renderer.render(scene, camera);
}
