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
        property::{Property, Thing, UNLIMITED},
        settings::Choice,
        value::{ToValue, Value},
    },
};

enum Control {
    Flag,
    Words(Vec<&'static str>),
    Color,
    Slider(RangeInclusive<f64>),
    /// With the change for each point dragged.
    Numbers(RangeInclusive<f64>, f64),
    /// A length, or none.
    Range,
}

/// Shows nothing if the thing has no such property.
pub fn show(ui: &mut Ui, world: &mut World, thing: Thing, property: Property) {
    let Some(mut value) = world.editor.value(&world.stage.scene, thing, &property) else { return };
    let (before, (label, help)) = (value.clone(), describe(&property));
    let (control, radius) = (control_of(world, thing, &property, &value), world.stage.bounds.radius());
    let is_editable = world.editor.address(&world.stage.scene, thing).is_some();
    let mut is_touched = false;
    ui.add_enabled_ui(is_editable, |ui| {
        labelled(ui, &label, help, |ui| {
            let response = edit(ui, &label, control, &mut value, radius);
            is_touched = response.changed() || value.numbers().is_empty();
            response
        });
    });
    if is_touched && value != before {
        let also = implied(world, thing, &property, &value);
        world.edit(thing, [(property, value)].into_iter().chain(also).collect());
    }
}

/// A scene file takes an opacity to mean blending unless it is told otherwise, so the alpha mode goes with it.
fn implied(world: &World, thing: Thing, property: &Property, value: &Value) -> Option<(Property, Value)> {
    let (Thing::Material(material), Property::Opacity) = (thing, property) else { return None };
    let alpha = world.stage.scene.materials[material].alpha;
    Some((
        Property::Alpha,
        if alpha == Alpha::Opaque && value.numbers()[0] < 1.0 { Alpha::Blend } else { alpha }.to_value()?,
    ))
}

fn control_of(world: &World, thing: Thing, property: &Property, value: &Value) -> Control {
    fn words<T: Choice>() -> Control {
        Control::Words(T::ALL.iter().map(|it| it.name()).collect())
    }
    let (scene, radius) = (&world.stage.scene, f64::from(world.stage.bounds.radius()));
    let proportional = value.numbers().iter().fold(0.0, |most: f64, it| most.max(it.abs())).max(1e-2) * 0.01;
    match property {
        Property::Visible | Property::Removed | Property::Shadows | Property::DoubleSided => Control::Flag,
        Property::Importance => words::<Importance>(),
        Property::Alpha => words::<Alpha>(),
        Property::Position => Control::Numbers(-1e15..=1e15, radius * 0.002),
        Property::Rotation => Control::Numbers(-360.0..=360.0, 0.5),
        Property::Scale => Control::Numbers(-1e9..=1e9, proportional / 2.0),
        Property::Intensity => Control::Numbers(0.0..=1e16, proportional),
        Property::Size => Control::Numbers(1e-5..=1e9, proportional),
        Property::Range => Control::Range,
        Property::InnerAngle | Property::OuterAngle => Control::Slider(0.0..=90.0),
        Property::Opacity | Property::Factor(Factor::AlphaCutoff) => Control::Slider(0.0..=1.0),
        Property::Color => Control::Color,
        Property::Factor(_) | Property::Parameter(_) if value.numbers().len() == 3 => Control::Color,
        Property::Factor(factor) if factor.range() == (0.0..=1.0) => Control::Slider(0.0..=1.0),
        Property::Factor(factor) => Control::Numbers(
            f64::from(*factor.range().start())..=f64::from(*factor.range().end()),
            proportional.max(0.005),
        ),
        Property::Parameter(name) => {
            let parameters = scene.shader_of(thing).into_iter().flat_map(|shader| &shader.parameters);
            let range = parameters.filter(|it| it.name == *name).find_map(|it| it.range.clone()).unwrap_or(0.0..=1.0);
            Control::Slider(f64::from(*range.start())..=f64::from(*range.end()))
        }
    }
}

fn edit(ui: &mut Ui, name: &str, control: Control, value: &mut Value, radius: f32) -> Response {
    match (control, &mut *value) {
        (Control::Range, _) => {
            let mut range = value.numbers().first().map(|&range| range as f32);
            let response = slider_or(ui, "none", &mut range, 8.0 * radius, radius * 0.005..=radius * 8.0);
            *value = range.map(|range| range.clamp(1e-9, 1e9)).to_value().unwrap_or(Value::text(UNLIMITED));
            response
        }
        (_, Value::Flag(is_on)) => ui.checkbox(is_on, ""),
        (Control::Words(words), Value::Text(word)) => menu(ui, name, &word.clone(), |ui| {
            words.into_iter().for_each(|option| _ = ui.selectable_value(word, option.to_owned(), option));
        }),
        (Control::Slider(range), Value::Numbers(numbers)) => {
            ui.add(Slider::new(&mut numbers[0], range).clamping(SliderClamping::Edits).max_decimals(3))
        }
        (Control::Numbers(range, speed), Value::Numbers(numbers)) => {
            ui.spacing_mut().item_spacing.x = 3.0;
            let size =
                egui::vec2((ui.available_width() + 3.0) / numbers.len() as f32 - 3.0, ui.spacing().interact_size.y);
            let field = |number| {
                let field = DragValue::new(number).range(range.clone()).clamp_existing_to_range(false).speed(speed);
                ui.add_sized(size, field.custom_formatter(|number, _| short(number)))
            };
            numbers.iter_mut().map(field).reduce(|all, next| all | next).expect("a number")
        }
        (_, numbers) => {
            let mut color: [f32; 3] = std::array::from_fn(|channel| numbers.numbers()[channel] as f32);
            ui.spacing_mut().interact_size.x = ui.available_width();
            let response = ui.color_edit_button_rgb(&mut color);
            *numbers = Value::singles(&color);
            response
        }
    }
}

/// Four significant digits or so, which fit a narrow field.
fn short(number: f64) -> String {
    if number.abs() >= 1e7 {
        return format!("{number:.1e}");
    }
    let scale = 10f64.powf((3.0 - number.abs().log10().floor()).clamp(0.0, 4.0));
    ((number * scale).round() / scale + 0.0).to_string()
}
