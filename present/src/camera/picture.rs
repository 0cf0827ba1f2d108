//! The part of the window inside the bars.

/// A window's size, and the bars at its top and bottom. All is in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Picture {
    window: [u32; 2],
    bar: u32,
}

impl Picture {
    /// The whole of a window.
    pub fn whole(window: [u32; 2]) -> Self {
        Self { window, bar: 0 }
    }

    /// The picture of a scene shot at `aspect`. A window that is as wide as that has no bars.
    pub fn letterboxed(window: [u32; 2], aspect: f32) -> Self {
        let spare = f64::from(window[1]) - f64::from(window[0]) / f64::from(aspect);
        Self { window, bar: ((spare / 2.0 + 0.5) as u32).min(window[1].saturating_sub(1) / 2) }
    }

    /// The window's width and height.
    pub fn window(&self) -> [u32; 2] {
        self.window
    }

    /// The height of each bar.
    pub fn bar(&self) -> u32 {
        self.bar
    }

    /// Left, top, width and height.
    pub fn rect(&self) -> [u32; 4] {
        [0, self.bar, self.window[0], self.window[1] - 2 * self.bar]
    }

    /// Width over height. An empty window counts as square.
    pub fn aspect(&self) -> f32 {
        let [_, _, width, height] = self.rect();
        if width == 0 || height == 0 { 1.0 } else { width as f32 / height as f32 }
    }

    /// The picture's share of the window's height.
    pub(crate) fn share(&self) -> f32 {
        self.rect()[3].max(1) as f32 / self.window[1].max(1) as f32
    }
}
