//! The basic camera: matrices, and the way between the world and the screen.

use glam::camera::rh::proj::directx;
use glam::camera::rh::view;
use glam::{Mat4, Vec2, Vec3, Vec4Swizzles};

use super::{Picture, Pose};

const NEAR: f32 = 0.1;
const FAR: f32 = 2000.0;

/// A view and a projection for a whole window. Pixels count from its top left corner.
///
/// Matrices are arrays of columns, right-handed, with depth from 0 at the near plane to 1 at the far one, as
/// wgpu, Metal and Direct3D have it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    view: Mat4,
    projection: Mat4,
    window: Vec2,
}

/// A half line from the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: Vec3,
    direction: Vec3,
}

impl Ray {
    /// Where it starts.
    pub fn origin(&self) -> [f32; 3] {
        self.origin.into()
    }

    /// Its direction, of length 1.
    pub fn direction(&self) -> [f32; 3] {
        self.direction.into()
    }

    /// The point so far along it.
    pub fn at(&self, distance: f32) -> [f32; 3] {
        (self.origin + self.direction * distance).into()
    }
}

impl Camera {
    /// The camera of a pose, with planes at 0.1 and 2,000. It covers the whole window: draw the bars over it.
    pub fn new(pose: &Pose, picture: Picture) -> Self {
        Self::with_planes(pose, picture, NEAR, FAR)
    }

    /// The same with other near and far planes.
    pub fn with_planes(pose: &Pose, picture: Picture, near: f32, far: f32) -> Self {
        let [_, up, forward] = pose.axes();
        let window = window_size(picture.window());
        let near = near.max(1e-4);
        let fov = 2.0 * (pose.half_height() / picture.share()).atan();
        let projection = directx::perspective(fov, window.x / window.y, near, far.clamp(near * 2.0, near * 1e9));
        Self { view: view::look_to_mat4(pose.eye, forward, up), projection, window }
    }

    /// Adopts matrices that were made elsewhere, such as a headset's. It gives none unless both can be inverted.
    pub fn from_matrices(view: [[f32; 4]; 4], projection: [[f32; 4]; 4], window: [u32; 2]) -> Option<Self> {
        let [view, projection] = [view, projection].map(|columns| Mat4::from_cols_array_2d(&columns));
        let is_sound = |matrix: Mat4| matrix.is_finite() && matrix.determinant() != 0.0 && matrix.inverse().is_finite();
        (is_sound(view) && is_sound(projection)).then(|| Self { view, projection, window: window_size(window) })
    }

    /// From the world to the eye's space.
    pub fn view_matrix(&self) -> [[f32; 4]; 4] {
        self.view.to_cols_array_2d()
    }

    /// From the eye's space to clip space.
    pub fn projection_matrix(&self) -> [[f32; 4]; 4] {
        self.projection.to_cols_array_2d()
    }

    /// The pixel at which a point shows, which may lie outside the window. A point behind the eye has none.
    pub fn project(&self, point: [f32; 3]) -> Option<[f32; 2]> {
        let clip = self.projection * (self.view * Vec3::from(point).extend(1.0));
        (clip.w > 0.0).then(|| ((clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * self.window).into())
    }

    /// The ray from the eye through a pixel. With an orthographic projection, each starts in the eye's plane.
    pub fn ray(&self, pixel: [f32; 2]) -> Ray {
        let device = (Vec2::from(pixel) / self.window - 0.5) * Vec2::new(2.0, -2.0);
        let unproject = |depth: f32| self.projection.inverse().project_point3(device.extend(depth));
        let point = unproject(0.5);
        let (origin, toward) = if self.is_orthographic() {
            // Depth may run either way, and the eye looks down -Z.
            let along = unproject(1.0) - unproject(0.0);
            (point - along * (point.z / along.z), along * -along.z.signum())
        } else {
            (Vec3::ZERO, point)
        };
        let world = self.view.inverse();
        Ray {
            origin: world.transform_point3(origin),
            direction: world.transform_vector3(toward).normalize_or(Vec3::NEG_Z),
        }
    }

    fn is_orthographic(&self) -> bool {
        self.projection.row(3).xyz() == Vec3::ZERO
    }

    /// The pose of this camera over the whole window, with its target 1 from its eye.
    pub fn pose(&self) -> Pose {
        let world = self.view.inverse();
        let (eye, right) = (world.w_axis.xyz(), world.x_axis.xyz());
        let fov = 2.0 * self.projection.y_axis.y.abs().recip().atan().to_degrees();
        Pose::looking(eye, eye - world.z_axis.xyz(), fov).rolled_to(right)
    }
}

fn window_size(window: [u32; 2]) -> Vec2 {
    Vec2::new(window[0].max(1) as f32, window[1].max(1) as f32)
}
