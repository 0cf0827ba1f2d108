// glTF models. It follows `world.wgsl`, whose light they share.

// Three texels for each joint: the rows of its matrix.
@group(2) @binding(0) var joints: texture_2d<f32>;
@group(3) @binding(0) var base_colour: texture_2d<f32>;
@group(3) @binding(1) var base_sampler: sampler;

// `SkinnedVertex` in geometry.rs, and `SkinnedInstance` in drawing.rs.
struct SkinnedVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
    @location(6) dye: f32,
    @location(7) first_joint: u32,
    @location(8) team: vec4f,
}

struct Skin {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    // The owner's colour, and how much of it shows.
    @location(4) @interpolate(flat, either) dye: vec4f,
    @location(5) @interpolate(flat, either) flash: f32,
}

fn joint_rows(joint: u32) -> mat3x4f {
    let per_row = textureDimensions(joints).x / 3u;
    let at = vec2u(joint % per_row * 3u, joint / per_row);
    return mat3x4f(textureLoad(joints, at, 0), textureLoad(joints, at + vec2u(1u, 0u), 0), textureLoad(joints, at + vec2u(2u, 0u), 0));
}

fn skinned(vertex: SkinnedVertex, to_clip: mat4x4f) -> Skin {
    let own = vertex.joints + vertex.first_joint;
    let rows = joint_rows(own.x) * vertex.weights.x + joint_rows(own.y) * vertex.weights.y
        + joint_rows(own.z) * vertex.weights.z + joint_rows(own.w) * vertex.weights.w;
    let position = vec4f(vertex.position, 1.0) * rows;
    let dye = vec4f(pow(vertex.team.rgb, vec3f(2.2)), vertex.dye);
    return Skin(to_clip * vec4f(position, 1.0), position, vec4f(vertex.normal, 0.0) * rows, vertex.uv, vertex.colour, dye, vertex.team.a);
}

@vertex
fn place_skinned(vertex: SkinnedVertex) -> Skin {
    return skinned(vertex, globals.view_projection);
}

@vertex
fn cast_skinned_near(vertex: SkinnedVertex) -> @builtin(position) vec4f {
    return skinned(vertex, globals.shadow_near).clip;
}

@vertex
fn cast_skinned_far(vertex: SkinnedVertex) -> @builtin(position) vec4f {
    return skinned(vertex, globals.shadow_far).clip;
}

@fragment
fn shade_skinned(skin: Skin, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = textureSample(base_colour, base_sampler, skin.uv) * skin.colour;
    // Both sides are drawn, and a mesh without normals is flat.
    let across = normalize(cross(dpdy(skin.position), dpdx(skin.position)));
    let face = across * sign(dot(across, globals.eye.xyz - skin.position));
    if base.a < 0.5 {
        discard;
    }
    let normal = select(face, select(-skin.normal, skin.normal, is_front), dot(skin.normal, skin.normal) > 0.0);
    let brightness = max(base.r, max(base.g, base.b));
    let colour = mix(base.rgb, skin.dye.rgb * (0.4 + 0.8 * brightness), skin.dye.a);
    return shaded(Surface(skin.clip, skin.position, normal, mix(colour, vec3f(1.0, 0.7, 0.53), 0.6 * skin.flash), 0u));
}
