// Depth of field. The picture's alpha says how far each point spreads, and whether it is before or behind what is sharp.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var blurred: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;
// The widest blur's radius, in pixels.
@group(0) @binding(3) var<uniform> widest: vec4f;

const TAPS = 28;
const GOLDEN_TURN = mat2x2f(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

fn spread(texel: vec4f) -> f32 {
    return (2.0 * texel.a - 1.0) * widest.x;
}

// The mean of the points whose discs reach this one, at half size. Its alpha is how far those in front cover it.
@fragment
fn gather(corner: Corner) -> @location(0) vec4f {
    let pixel = 1.0 / vec2f(textureDimensions(picture));
    let middle = textureSampleLevel(picture, linear, corner.uv, 0.0);
    let own = spread(middle);
    var sum = vec4f(middle.rgb, 1.0);
    var covered = 0.0;
    var way = vec2f(1.0, 0.0);
    for (var tap = 0; tap < TAPS; tap++) {
        // They lie closer near the middle, where a small blur needs them.
        let distance = widest.x * pow((f32(tap) + 1.0) / f32(TAPS), 0.7);
        let texel = textureSampleLevel(picture, linear, corner.uv + way * distance * pixel, 0.0);
        let other = spread(texel);
        // What lies behind does not spread over what is sharper.
        let reach = select(abs(other), min(abs(other), abs(own)), other > own);
        let weight = saturate(reach - distance + 0.5);
        sum += vec4f(texel.rgb, 1.0) * weight;
        covered += select(0.0, weight, other < min(own, 0.0) - 1.0);
        way = GOLDEN_TURN * way;
    }
    return vec4f(sum.rgb / sum.a, saturate(3.0 * covered / f32(TAPS)));
}

@fragment
fn compose(corner: Corner) -> @location(0) vec4f {
    let sharp = textureSampleLevel(picture, linear, corner.uv, 0.0);
    let soft = textureSampleLevel(blurred, linear, corner.uv, 0.0);
    return vec4f(mix(sharp.rgb, soft.rgb, max(smoothstep(0.7, 2.0, abs(spread(sharp))), soft.a)), 1.0);
}
