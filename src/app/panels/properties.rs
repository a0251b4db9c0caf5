//! A control for each property that can be edited.

use std::ops::RangeInclusive;

use egui::{DragValue, Response, Slider, SliderClamping, Ui};

use super::{
    property_help::describe,
    widgets::{labelled, menu, slider_or},
};
use crate::{
    app::world::World,
    scene::{
        light::Importance,
        material::{Alpha, Factor},
        property::{CONE_ANGLE_LIMITS, LIGHT_RANGE_LIMITS, OPACITY_LIMITS, Property, Thing, UNLIMITED},
        settings::Choice,
        shader::UserShader,
        value::{ToValue, Value},
    },
};

enum Control {
    Flag,
    /// A menu of these.
    Words(Vec<&'static str>),
    Color,
    Slider(RangeInclusive<f64>),
    /// A field to drag for each number.
    Numbers {
        limits: RangeInclusive<f64>,
        /// The change for each point dragged.
        speed: f64,
    },
    /// A length, or none.
    Range,
}

/// Shows nothing if the thing has no such property.
pub fn show(ui: &mut Ui, world: &mut World, thing: Thing, property: Property) {
    let Some(mut value) = world.editor.value(&world.stage.scene, thing, &property) else { return };
    let before = value.clone();
    let (label, help) = describe(&property);
    let control = control_of(world, thing, &property, &value);
    let radius = world.stage.bounds.radius();
    let is_editable = world.editor.address(&world.stage.scene, thing).is_some();
    let mut is_touched = false;
    ui.add_enabled_ui(is_editable, |ui| {
        labelled(ui, &label, help, |ui| {
            let response = edit(ui, &label, control, &mut value, radius);
            // Numbers can come back rounded from a control that nobody touched. A menu's response reports no
            // change, so a value with no numbers is only compared.
            is_touched = response.changed() || value.numbers().is_empty();
            response
        });
    });
    if is_touched && value != before {
        let implied = implied(world, thing, &property, &value);
        let mut changes = vec![(property, value)];
        changes.extend(implied);
        world.edit(thing, changes);
    }
}

/// A scene file takes an opacity to mean blending unless it is told otherwise, so the alpha mode goes with it.
fn implied(world: &World, thing: Thing, property: &Property, value: &Value) -> Option<(Property, Value)> {
    let (Thing::Material(material), Property::Opacity) = (thing, property) else { return None };
    let alpha = world.stage.scene.materials[material].alpha;
    let starts_to_blend = alpha == Alpha::Opaque && value.numbers()[0] < 1.0;
    let alpha = if starts_to_blend { Alpha::Blend } else { alpha };
    Some((Property::Alpha, alpha.to_value()?))
}

fn control_of(world: &World, thing: Thing, property: &Property, value: &Value) -> Control {
    fn words<T: Choice>() -> Control {
        Control::Words(T::ALL.iter().map(|option| option.name()).collect())
    }
    let radius = f64::from(world.stage.bounds.radius());
    // A point of dragging changes a value by a hundredth of itself, and a zero can still be dragged away from.
    let largest = value.numbers().iter().map(|number| number.abs()).fold(0.0, f64::max);
    let proportional = largest.max(1e-2) * 0.01;
    match property {
        Property::Visible | Property::Removed | Property::Shadows | Property::DoubleSided => Control::Flag,
        Property::Importance => words::<Importance>(),
        Property::Alpha => words::<Alpha>(),
        Property::Position => Control::Numbers { limits: -1e15..=1e15, speed: radius * 0.002 },
        Property::Rotation => Control::Numbers { limits: -360.0..=360.0, speed: 0.5 },
        Property::Scale => Control::Numbers { limits: -1e9..=1e9, speed: proportional / 2.0 },
        Property::Intensity => Control::Numbers { limits: 0.0..=1e16, speed: proportional },
        Property::Size => Control::Numbers { limits: 1e-5..=1e9, speed: proportional },
        Property::Range => Control::Range,
        Property::InnerAngle | Property::OuterAngle => Control::Slider(as_doubles(CONE_ANGLE_LIMITS)),
        // A cutoff may be past 1, but no alpha is.
        Property::Opacity | Property::Factor(Factor::AlphaCutoff) => Control::Slider(as_doubles(OPACITY_LIMITS)),
        Property::Color => Control::Color,
        Property::Factor(_) | Property::Parameter(_) if value.numbers().len() == 3 => Control::Color,
        Property::Factor(factor) if factor.range() == (0.0..=1.0) => Control::Slider(0.0..=1.0),
        Property::Factor(factor) => {
            Control::Numbers { limits: as_doubles(factor.range()), speed: proportional.max(0.005) }
        }
        Property::Parameter(name) => {
            let range = world.stage.scene.shader_of(thing).and_then(|shader| parameter_range(shader, name));
            Control::Slider(as_doubles(range.unwrap_or(0.0..=1.0)))
        }
    }
}

fn parameter_range(shader: &UserShader, name: &str) -> Option<RangeInclusive<f32>> {
    let mut named = shader.parameters.iter().filter(|parameter| parameter.name == name);
    named.find_map(|parameter| parameter.range.clone())
}

fn as_doubles(range: RangeInclusive<f32>) -> RangeInclusive<f64> {
    f64::from(*range.start())..=f64::from(*range.end())
}

/// `radius` is the scene's, which scales the slider of a light's range.
fn edit(ui: &mut Ui, name: &str, control: Control, value: &mut Value, radius: f32) -> Response {
    match (control, &mut *value) {
        (Control::Range, _) => {
            let mut range = value.numbers().first().map(|&range| range as f32);
            let response = slider_or(ui, "none", &mut range, 8.0 * radius, radius * 0.005..=radius * 8.0);
            let (shortest, longest) = LIGHT_RANGE_LIMITS.into_inner();
            *value = match range {
                Some(range) => Value::singles(&[range.clamp(shortest, longest)]),
                None => Value::text(UNLIMITED),
            };
            response
        }
        (_, Value::Flag(is_on)) => ui.checkbox(is_on, ""),
        (Control::Words(words), Value::Text(word)) => menu(ui, name, &word.clone(), |ui| {
            for option in words {
                ui.selectable_value(word, option.to_owned(), option);
            }
        }),
        (Control::Slider(range), Value::Numbers(numbers)) => {
            ui.add(Slider::new(&mut numbers[0], range).clamping(SliderClamping::Edits).max_decimals(3))
        }
        (Control::Numbers { limits, speed }, Value::Numbers(numbers)) => drag_fields(ui, numbers, limits, speed),
        (_, color) => color_button(ui, color),
    }
}

/// Side by side, filling the row. The response is that of them all.
fn drag_fields(ui: &mut Ui, numbers: &mut [f64], limits: RangeInclusive<f64>, speed: f64) -> Response {
    const GAP: f32 = 3.0;
    ui.spacing_mut().item_spacing.x = GAP;
    let width = (ui.available_width() + GAP) / numbers.len() as f32 - GAP;
    let size = egui::vec2(width, ui.spacing().interact_size.y);
    let mut responses = Vec::new();
    for number in numbers {
        let field = DragValue::new(number).range(limits.clone()).clamp_existing_to_range(false).speed(speed);
        responses.push(ui.add_sized(size, field.custom_formatter(|number, _| short(number))));
    }
    responses.into_iter().reduce(|all, next| all | next).expect("a number")
}

fn color_button(ui: &mut Ui, value: &mut Value) -> Response {
    let mut color: [f32; 3] = std::array::from_fn(|channel| value.numbers()[channel] as f32);
    ui.spacing_mut().interact_size.x = ui.available_width();
    let response = ui.color_edit_button_rgb(&mut color);
    *value = Value::singles(&color);
    response
}

/// Four significant digits or so, which fit a narrow field.
fn short(number: f64) -> String {
    if number.abs() >= 1e7 {
        return format!("{number:.1e}");
    }
    let decimals = (3.0 - number.abs().log10().floor()).clamp(0.0, 4.0);
    let scale = 10f64.powf(decimals);
    // Adding zero turns -0 into 0.
    ((number * scale).round() / scale + 0.0).to_string()
}
