//! The pictures that scenes name, as textures.

use std::collections::VecDeque;
use std::path::Path;

use eframe::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use intercut_present::Slide;

#[cfg(not(target_family = "wasm"))]
use super::movie::Movie;
use crate::assets::AssetFolder;
use crate::files;

/// So many stills stay decoded.
const KEPT: usize = 16;
/// A still with more pixels is refused, and one with a longer side is made smaller.
const MAX_PIXELS: u64 = 40_000_000;
const LONGEST_SIDE: u32 = 2048;

pub struct Gallery {
    assets: AssetFolder,
    /// The last to be shown first.
    stills: VecDeque<(String, Kind)>,
    #[cfg(not(target_family = "wasm"))]
    movie: Option<Movie>,
    /// Whether to wait for each frame of a video, as a film must.
    waits: bool,
}

#[derive(Clone)]
enum Kind {
    Still(TextureHandle),
    Video,
    Unusable,
}

impl Gallery {
    pub fn new(assets: AssetFolder) -> Self {
        Self {
            assets,
            stills: VecDeque::new(),
            #[cfg(not(target_family = "wasm"))]
            movie: None,
            waits: false,
        }
    }

    pub(crate) fn for_a_film(assets: AssetFolder) -> Self {
        Self { waits: true, ..Self::new(assets) }
    }

    /// A file that cannot be shown gets one notice.
    pub(super) fn portrait(&mut self, context: &Context, name: &str) -> Option<TextureHandle> {
        match self.load(context, name) {
            Kind::Still(texture) => return Some(texture),
            Kind::Video => self.tell(name, "a portrait must be a PNG or a JPEG file"),
            Kind::Unusable => {}
        }
        None
    }

    /// Call it on every frame, so that a video stops when it leaves.
    pub(super) fn slide(&mut self, context: &Context, slide: Option<Slide<'_>>) -> Option<TextureHandle> {
        #[cfg(not(target_family = "wasm"))]
        self.movie.take_if(|movie| slide.is_none_or(|slide| !movie.can_show(&slide, self.waits)));
        let slide = slide?;
        match self.load(context, slide.file()) {
            Kind::Still(texture) => Some(texture),
            Kind::Unusable => None,
            Kind::Video => self.video(context, slide).unwrap_or_else(|why| {
                self.tell(slide.file(), &why);
                self.stills[0].1 = Kind::Unusable;
                None
            }),
        }
    }

    #[cfg(target_family = "wasm")]
    fn video(&mut self, _: &Context, _: Slide<'_>) -> Result<Option<TextureHandle>, String> {
        Err("it is no PNG or JPEG file, and the page shows no video".into())
    }

    #[cfg(not(target_family = "wasm"))]
    fn video(&mut self, context: &Context, slide: Slide<'_>) -> Result<Option<TextureHandle>, String> {
        let movie = match &mut self.movie {
            Some(movie) => movie,
            none => none.insert(Movie::open(&self.assets.find(slide.file())?, &slide)?),
        };
        movie.frame(context, slide.offset(), self.waits).inspect_err(|_| self.movie = None)
    }

    fn load(&mut self, context: &Context, name: &str) -> Kind {
        let known = self.stills.iter().position(|still| still.0 == name).and_then(|index| self.stills.remove(index));
        let (name, kind) = known.unwrap_or_else(|| {
            let kind = match self.assets.find(name).and_then(|path| read_still(&path)) {
                Ok(Some(image)) => Kind::Still(context.load_texture(name, image, TextureOptions::LINEAR)),
                Ok(None) => Kind::Video,
                Err(why) => {
                    self.tell(name, &why);
                    Kind::Unusable
                }
            };
            (name.into(), kind)
        });
        self.stills.truncate(KEPT - 1);
        self.stills.push_front((name, kind.clone()));
        kind
    }

    fn tell(&self, name: &str, why: &str) {
        self.assets.tell(name, &format!("the picture {name} is not shown: {why}"));
    }
}

/// Says why a picture could not be shown, if it could not.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn check(name: &str, assets: &AssetFolder) -> Result<(), String> {
    let path = assets.find(name)?;
    if read_still(&path)?.is_some() { Ok(()) } else { Movie::check(&path) }
}

/// There is none if the file is of a kind that only ffmpeg may know.
fn read_still(path: &Path) -> Result<Option<ColorImage>, String> {
    let mut reader = ImageReader::new(files::open(path).map_err(|error| error.to_string())?);
    // A file that is named as a still and is none is damaged, and no video.
    if let Ok(format) = ImageFormat::from_path(path) {
        reader.set_format(format);
    }
    let reader = reader.with_guessed_format().map_err(|error| error.to_string())?;
    if !reader.format().is_some_and(|format| format.reading_enabled()) {
        return Ok(None);
    }
    let damaged = |error| format!("it cannot be read: {error}");
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(format!("it has {width} by {height} pixels, over the limit of 40 million"));
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    if width.max(height) > LONGEST_SIDE {
        image = image.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    image.apply_orientation(orientation);
    let size = [image.width(), image.height()].map(|side| side as usize);
    Ok(Some(ColorImage::from_rgba_unmultiplied(size, &image.into_rgba8())))
}
