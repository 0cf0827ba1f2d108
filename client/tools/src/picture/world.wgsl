// Everything in the world: its motion, its shadows, its light, and the sky behind it.

struct Globals {
    view_projection: mat4x4f,
    // From clip space to a direction in the world.
    unproject: mat4x4f,
    shadow_near: mat4x4f,
    shadow_far: mat4x4f,
    // The eye, and how far away its target is.
    eye: vec4f,
    sun: vec4f,
    // The map's north-west and south-east corners.
    bounds: vec4f,
    // The size of a texel in each shadow map.
    texels: vec4f,
    // How far away the sharp plane is, the horizon's blur as a share of the widest, and 1 if nothing blurs.
    blur: vec4f,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(1) @binding(0) var near_map: texture_depth_2d;
@group(1) @binding(1) var far_map: texture_depth_2d;
@group(1) @binding(2) var comparison: sampler_comparison;

// `Part` in mesh.rs.
const HEAD = 1u;
const JAW = 2u;
const EYE = 3u;
const MOUTH = 4u;
const RIGHT_ARM = 5u;
const LEFT_ARM = 6u;
const RIGHT_LEG = 7u;
const LEFT_LEG = 8u;
const WHEEL = 9u;
const GLOW = 10u;
const GROUND = 11u;

const SUNLIGHT = vec3f(1.02, 0.9, 0.72);
const HAZE = vec3f(0.62, 0.72, 0.8);

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) joint: vec4f,
    @location(3) colour: vec4f,
    @location(4) part: u32,
    // `Instance` in drawing.rs.
    @location(5) place: vec4f,
    @location(6) scale_and_pitch: vec4f,
    @location(7) limbs: vec4f,
    @location(8) head: vec4f,
    @location(9) team: vec4f,
    @location(10) hair: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(flat, either) colour: vec3f,
    @location(3) @interpolate(flat, either) part: u32,
}

// A pitch, then a turn about the upright.
fn rotation(pitch: f32, yaw: f32) -> mat3x3f {
    let s = sin(vec2f(pitch, yaw));
    let c = cos(vec2f(pitch, yaw));
    return mat3x3f(c.y, 0.0, -s.y, s.x * s.y, c.x, s.x * c.y, c.x * s.y, -s.x, c.x * c.y);
}

fn posed(vertex: Vertex) -> Surface {
    var local = vertex.position;
    var bend = vec2f(0.0);
    switch vertex.part {
        case HEAD, JAW, EYE, MOUTH: { bend = vertex.head.yx; }
        case RIGHT_ARM: { bend.x = -vertex.limbs.y; }
        case LEFT_ARM: { bend.x = -vertex.limbs.z; }
        case RIGHT_LEG: { bend.x = -vertex.limbs.x; }
        case LEFT_LEG, WHEEL: { bend.x = vertex.limbs.x; }
        default: {}
    }
    switch vertex.part {
        case JAW: { local.y -= 0.025 * vertex.head.z; }
        case EYE: { local.y = mix(local.y, vertex.joint.w, 0.92 * vertex.head.w); }
        case MOUTH: { local.y = mix(vertex.joint.w, local.y, 0.3 + 0.9 * vertex.head.z); }
        default: {}
    }
    var joint = rotation(bend.x, bend.y);
    if vertex.part == RIGHT_ARM || vertex.part == LEFT_ARM {
        let spread = select(-vertex.limbs.w, vertex.limbs.w, vertex.part == LEFT_ARM);
        joint *= mat3x3f(cos(spread), sin(spread), 0.0, -sin(spread), cos(spread), 0.0, 0.0, 0.0, 1.0);
    }
    let body = rotation(vertex.scale_and_pitch.w, vertex.place.w);
    local = vertex.joint.xyz + joint * (local - vertex.joint.xyz);

    var dye = vec3f(1.0);
    if vertex.colour.a > 0.75 {
        dye = vertex.hair.rgb;
    } else if vertex.colour.a > 0.25 {
        dye = vertex.team.rgb;
    }
    var out: Surface;
    out.position = vertex.place.xyz + body * (local * vertex.scale_and_pitch.xyz);
    out.normal = body * (joint * vertex.normal);
    out.colour = pow(mix(vertex.colour.rgb * dye, vec3f(1.0, 0.85, 0.75), 0.6 * vertex.team.a), vec3f(2.2));
    out.part = vertex.part;
    return out;
}

@vertex
fn place(vertex: Vertex) -> Surface {
    var out = posed(vertex);
    out.clip = globals.view_projection * vec4f(out.position, 1.0);
    return out;
}

@vertex
fn cast_near(vertex: Vertex) -> @builtin(position) vec4f {
    return globals.shadow_near * vec4f(posed(vertex).position, 1.0);
}

@vertex
fn cast_far(vertex: Vertex) -> @builtin(position) vec4f {
    return globals.shadow_far * vec4f(posed(vertex).position, 1.0);
}

fn random(cell: vec2f) -> f32 {
    let whole = vec2u(vec2i(cell) + 65536);
    let mixed = (whole.x * 1597334673u) ^ (whole.y * 3812015801u);
    return f32(((mixed ^ (mixed >> 15u)) * 2246822519u) >> 8u) / 16777216.0;
}

fn noise(at: vec2f) -> f32 {
    let cell = floor(at);
    let share = smoothstep(vec2f(0.0), vec2f(1.0), at - cell);
    let north = mix(random(cell), random(cell + vec2f(1.0, 0.0)), share.x);
    return mix(north, mix(random(cell + vec2f(0.0, 1.0)), random(cell + 1.0), share.x), share.y);
}

fn meadow(at: vec2f, slope: f32, distance: f32) -> vec3f {
    let broad = noise(at * 0.09);
    let middle = noise(at.yx * 0.45 + at * 0.2);
    let fine = (noise(at * 3.1) - 0.5) * saturate(1.0 - distance / 70.0);
    var colour = mix(vec3f(0.115, 0.235, 0.05), vec3f(0.25, 0.34, 0.075), 0.7 * broad + 0.3 * middle + 0.2 * fine);
    let bare = smoothstep(0.74, 0.86, 0.7 * broad + 0.3 * middle + 0.1 * fine) + smoothstep(0.2, 0.4, slope + 0.1 * fine);
    colour = mix(colour, vec3f(0.36, 0.28, 0.14), 0.7 * saturate(bare));
    // The land beyond the map is darker, so that its edge shows.
    let beyond = max(globals.bounds.xy - at, at - globals.bounds.zw);
    return colour * mix(1.0, 0.66, smoothstep(0.0, 0.5, max(beyond.x, beyond.y)));
}

fn lit_in(map: texture_depth_2d, at: vec3f) -> f32 {
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let step = 0.6 / vec2f(textureDimensions(map));
    let depth = at.z - 0.00006;
    return 0.25 * (textureSampleCompareLevel(map, comparison, uv + step, depth)
        + textureSampleCompareLevel(map, comparison, uv - step, depth)
        + textureSampleCompareLevel(map, comparison, uv + step * vec2f(1.0, -1.0), depth)
        + textureSampleCompareLevel(map, comparison, uv - step * vec2f(1.0, -1.0), depth));
}

fn sunlit(position: vec3f, normal: vec3f) -> f32 {
    let near = (globals.shadow_near * vec4f(position + normal * 2.0 * globals.texels.x, 1.0)).xyz;
    if max(abs(near.x), abs(near.y)) < 0.98 {
        return lit_in(near_map, near);
    }
    let far = (globals.shadow_far * vec4f(position + normal * 2.0 * globals.texels.y, 1.0)).xyz;
    let fading = smoothstep(0.85, 1.0, max(max(abs(far.x), abs(far.y)), far.z));
    if fading >= 1.0 {
        return 1.0;
    }
    return mix(lit_in(far_map, far), 1.0, fading);
}

// A soft shoulder for the highlights, then sRGB. For `blur.wgsl`, alpha is a half where it is sharp, and less before that.
fn developed(light: vec3f, inverse_depth: f32) -> vec4f {
    let over = max(light - 0.75, vec3f(0.0));
    let spread = 0.5 + 0.5 * globals.blur.y * (1.0 - globals.blur.x * inverse_depth);
    return vec4f(pow(light - over + over / (1.0 + 4.0 * over), vec3f(1.0 / 2.2)), max(saturate(spread), globals.blur.z));
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    return shaded(surface);
}

fn shaded(surface: Surface) -> vec4f {
    if surface.part == GLOW {
        return developed(surface.colour * 1.2, surface.clip.w);
    }
    let normal = normalize(surface.normal);
    let distance = length(globals.eye.xyz - surface.position);
    let to_eye = (globals.eye.xyz - surface.position) / distance;
    var colour = surface.colour;
    var light = mix(vec3f(0.2, 0.19, 0.15), vec3f(0.3, 0.36, 0.46), 0.5 + 0.5 * normal.y);
    if surface.part == GROUND {
        colour = meadow(surface.position.xz, 1.0 - normal.y, distance);
    } else {
        // A fill light from the camera keeps a face readable whichever way it is turned.
        let facing = saturate(dot(normal, to_eye));
        light += vec3f(0.3, 0.27, 0.24) * facing + vec3f(0.25, 0.3, 0.36) * pow(1.0 - facing, 4.0);
    }
    let sun = saturate(dot(normal, globals.sun.xyz));
    if sun > 0.0 {
        light += SUNLIGHT * sun * sunlit(surface.position, normal);
    }
    let haze = 1.0 - exp(-max(distance - globals.eye.w - 12.0, 0.0) / 260.0);
    return developed(mix(colour * light, HAZE, haze), surface.clip.w);
}

struct Backdrop {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn backdrop(@builtin(vertex_index) index: u32) -> Backdrop {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let toward = globals.unproject * vec4f(corner, 0.5, 1.0);
    return Backdrop(vec4f(corner, 1.0, 1.0), toward.xyz / toward.w);
}

// How high a range of mountains stands in a direction.
fn ridge(around: vec2f, seed: f32) -> f32 {
    let peaks = 1.0 - abs(2.0 * noise(around * 4.0 + seed) - 1.0);
    return 0.07 * peaks * noise(around * 2.0 - seed) + 0.016 * noise(around * 17.0) + 0.004 * noise(around * 60.0);
}

@fragment
fn sky(backdrop: Backdrop) -> @location(0) vec4f {
    let way = normalize(backdrop.direction);
    let edge = fwidth(way.y);
    var colour = mix(HAZE, vec3f(0.13, 0.33, 0.72), 1.0 - exp(-4.0 * max(way.y, 0.0)));
    let toward_sun = saturate(dot(way, globals.sun.xyz));
    colour += SUNLIGHT * (0.25 * pow(toward_sun, 24.0) + 4.0 * smoothstep(0.9990, 0.9994, toward_sun));
    let overhead = way.xz / (max(way.y, 0.0) + 0.12);
    let cloud = 0.6 * noise(overhead * 0.9) + 0.28 * noise(overhead * 2.3) + 0.12 * noise(overhead * 5.5);
    colour = mix(colour, vec3f(0.95, 0.94, 0.92), 0.85 * smoothstep(0.55, 0.75, cloud) * smoothstep(0.02, 0.15, way.y));
    if way.y < 0.14 {
        let around = normalize(way.xz + 1e-6);
        let foot = saturate(way.y / 0.035);
        colour = mix(colour, mix(HAZE, vec3f(0.42, 0.53, 0.68), foot), saturate((1.4 * ridge(around, 3.0) - way.y) / edge));
        colour = mix(colour, mix(HAZE, vec3f(0.31, 0.44, 0.52), foot), saturate((0.7 * ridge(around, 11.0) - way.y) / edge));
    }
    return developed(colour, 0.0);
}
