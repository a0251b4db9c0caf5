//! Makes the loaded lights mean what KHR_lights_punctual says.

use bevy::prelude::*;

pub fn configure(world: &mut World, shadows: bool) {
    for mut sun in world.query::<&mut DirectionalLight>().iter_mut(world) {
        sun.color = as_linear(sun.color);
        sun.shadow_maps_enabled = shadows;
    }
    for mut point in world.query::<&mut PointLight>().iter_mut(world) {
        point.color = as_linear(point.color);
        point.shadow_maps_enabled = shadows;
    }
    for mut spot in world.query::<&mut SpotLight>().iter_mut(world) {
        spot.color = as_linear(spot.color);
        spot.shadow_maps_enabled = shadows;
        // The loader puts the range here, which makes the bulb as large as its reach.
        spot.radius = 0.0;
    }
}

/// The loader labels glTF's linear numbers as sRGB. This keeps the numbers and changes the label.
fn as_linear(mislabelled: Color) -> Color {
    let numbers = mislabelled.to_srgba().to_f32_array();
    Color::LinearRgba(LinearRgba::from_f32_array(numbers))
}
