//! What the page does for the window's code, in place of a desktop. `client/web/page/host.ts` is the other side.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "../../page/host.js")]
extern "C" {
    /// Takes a line of JSON, as `--json` prints it.
    pub fn report(line: &str);
    pub fn notice(text: &str);

    /// The length of a file in the page's assets, if it has come. The first call for a name starts to fetch it.
    #[wasm_bindgen(js_name = assetLength)]
    pub fn asset_length(name: &str) -> Option<u32>;
    pub fn asset(name: &str) -> Option<Vec<u8>>;

    /// One of the player's comfort settings.
    pub fn setting(key: &str) -> Option<f32>;
    #[wasm_bindgen(js_name = saveSetting)]
    pub fn save_setting(key: &str, value: f32);

    /// Takes a built-in sound, as left and right samples in turn.
    #[wasm_bindgen(js_name = addCue)]
    pub fn add_cue(name: &str, rate: u32, samples: &[f32]);
    #[wasm_bindgen(js_name = prepareSound)]
    pub fn prepare_sound(name: &str);
    /// Starts a sound, or keeps it going.
    pub fn sound(id: u64, name: &str, offset: f64, gain: f32, pan: f32, rate: f32, loops: bool);
    /// Stops each sound that has not been named since the last call.
    #[wasm_bindgen(js_name = stopOtherSounds)]
    pub fn stop_other_sounds();

    /// A text that the browser has broken into rows. Its measures are in pixels.
    pub type Paragraph;
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, size: u32, width: u32, is_centred: bool, language: &str, prefers_rtl: bool) -> Paragraph;
    #[wasm_bindgen(method, getter)]
    pub fn width(this: &Paragraph) -> f32;
    #[wasm_bindgen(method, getter, js_name = rowHeight)]
    pub fn row_height(this: &Paragraph) -> f32;
    #[wasm_bindgen(method, getter, js_name = rowCount)]
    pub fn row_count(this: &Paragraph) -> usize;
    #[wasm_bindgen(method, getter, js_name = isRtl)]
    pub fn is_rtl(this: &Paragraph) -> bool;
    /// The pixels of an area with one row in it in white, as red, green, blue and opacity.
    #[wasm_bindgen(method)]
    pub fn draw(this: &Paragraph, row: usize, left: f32, top: f32, width: usize, height: usize) -> Vec<u8>;
}
