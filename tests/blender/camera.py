"""Blender's side of the tests: `animate OUT.glb SAMPLING` or `open IN.glb FRAMES HEIGHT`.

Each prints every frame as JSON.
"""

import json
import math
import sys

import bpy
from mathutils import Matrix

# Blender has Z up, and glTF has Y.
Y_UP = Matrix.Rotation(-math.pi / 2, 4, "X")


def add(name: str, data: bpy.types.ID | None = None) -> bpy.types.Object:
    thing = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def key(owner: bpy.types.ID, name: str, values: dict[int, object]) -> None:
    for frame, value in values.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def animate(path: str, sampling: str) -> None:
    """A camera that tilts, rolls and zooms, on a crane that travels and swings."""
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 1, 144
    crane, camera = add("Crane"), add("Camera", bpy.data.cameras.new("Camera"))
    camera.parent = crane
    key(crane, "location", {1: (20, -20, 0), 70: (28, -24, 1), 144: (30, -34, 0)})
    key(crane, "rotation_euler", {1: (0, 0, 0), 144: (0, 0, 3.6)})
    key(camera, "location", {1: (0, -8, 2), 90: (0, -4, 5), 144: (1, -6, 1.5)})
    key(camera, "rotation_euler", {1: (1.5, 0, 0), 60: (0.9, 0.3, 0.2), 144: (1.4, -0.2, 0)})
    key(camera.data, "lens", {1: 24, 100: 70, 144: 50})
    if sampling == "stepped":
        for curve in camera.animation_data.action.layers[0].strips[0].channelbags[0].fcurves:
            for point in curve.keyframe_points:
                point.interpolation = "CONSTANT"
    add("Sun", bpy.data.lights.new("Sun", "SUN"))
    bpy.ops.export_scene.gltf(
        filepath=path,
        export_cameras=True,
        export_lights=True,
        export_pointer_animation=True,
        export_animation_mode="SCENE",
    )


def report(frames: range) -> None:
    scene = bpy.context.scene
    camera = next(thing for thing in scene.objects if thing.type == "CAMERA")
    for number in frames:
        scene.frame_set(number)
        eye, (w, x, y, z), _ = (Y_UP @ camera.matrix_world).decompose()
        corner = camera.data.view_frame(scene=scene)[0]
        fov = math.degrees(2 * math.atan(abs(corner.y / corner.z)))
        places = {thing.name: list((Y_UP @ thing.matrix_world).translation) for thing in scene.objects}
        print(json.dumps({"eye": list(eye), "rotation": [x, y, z, w], "fov": fov, "places": places}))


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if sys.argv[1] == "animate":
        animate(sys.argv[2], sys.argv[3])
        report(range(1, 145))
    else:
        bpy.context.scene.render.resolution_y = int(sys.argv[4])
        bpy.ops.import_scene.gltf(filepath=sys.argv[2])
        report(range(int(sys.argv[3])))


main()
