//! Values that several flags take.

use std::str::FromStr;
use std::time::Duration;

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("this must be a number of seconds")
}

#[derive(Clone, Copy)]
pub struct FrameRate(pub f64);

impl FromStr for FrameRate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse()
            .ok()
            .filter(|fps| (0.1..=1000.0).contains(fps))
            .map(Self)
            .ok_or("a frame rate is a number from 0.1 to 1000")
    }
}

#[derive(Clone, Copy)]
pub struct Size(pub [u32; 2]);

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sides = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
        sides.map(Self).ok_or("a size is a width and a height in pixels, such as 1920x1080")
    }
}
