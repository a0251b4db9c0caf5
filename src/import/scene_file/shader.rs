//! A user's shader into plain WGSL. Each declaration becomes a function on the same line, so errors keep their lines.
//!
//! `#parameter NAME VALUE LOW HIGH`, `#color NAME R G B`, `#texture NAME`, `#data NAME` and `#margin DISTANCE`.

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec3, Vec4};

use super::table::Table;
use crate::scene::{
    material::Slot,
    shader::{MOST_PARAMETERS, Parameter, UserShader},
    texture::Encoding,
};

pub fn expand(name: &str, text: &str) -> Result<UserShader> {
    let mut shader = UserShader {
        name: name.to_owned(),
        code: "".into(),
        parameters: Vec::new(),
        textures: Vec::new(),
        margin: 0.0,
        material: None,
    };
    let expand_line = |(number, line): (usize, &str)| {
        let code = line.split("//").next().unwrap_or_default();
        if ["@group", "override "].iter().any(|word| code.contains(word)) {
            bail!("{name}:{number}: a shader cannot declare bindings or overrides; use #texture or #parameter");
        }
        let declared = code.trim().strip_prefix('#').map(|declaration| declare(declaration, &mut shader));
        declared.unwrap_or_else(|| Ok(code.to_owned())).with_context(|| format!("{name}:{number}"))
    };
    let code = (1..).zip(text.lines()).map(expand_line).collect::<Result<Vec<_>>>()?.join("\n");
    Ok(UserShader { code: with_functions_renamed(&code).into(), ..shader })
}

fn declare(declaration: &str, shader: &mut UserShader) -> Result<String> {
    let words: Vec<_> = declaration.split_whitespace().collect();
    let numbers: Vec<f32> =
        words.iter().filter_map(|word| word.parse().ok()).filter(|it: &f32| it.is_finite()).collect();
    let (place, slot) = (shader.parameters.len(), ["FIRST", "SECOND", "THIRD"].get(shader.textures.len()));
    let mut parameter = |name: &str, value, range, kind, part| {
        ensure!(place < MOST_PARAMETERS, "a shader may have {MOST_PARAMETERS} parameters");
        shader.parameters.push(Parameter { name: name.to_owned(), value, range });
        Ok(format!("fn {name}() -> {kind} {{ return parameter_at({place}u).{part}; }}"))
    };
    match (&words[..], &numbers[..]) {
        (&["parameter", name, _, _, _], &[value, low, high]) if low < high => {
            parameter(name, Vec4::splat(value), Some(low..=high), "f32", "x")
        }
        (&["color", name, _, _, _], &[red, green, blue]) => {
            parameter(name, Vec3::new(red, green, blue).extend(1.0), None, "vec3f", "rgb")
        }
        (&[kind @ ("texture" | "data"), name], _) => {
            let slot = slot.with_context(|| format!("a shader may have {} textures", Slot::USER.len()))?;
            shader.textures.push((name.to_owned(), if kind == "data" { Encoding::Linear } else { Encoding::Srgb }));
            Ok(format!(
                "fn {name}(uv: vec2f) -> vec4f {{ return read_extra({slot}_USER_MAP, uv); }} \
                 fn {name}_level(uv: vec2f, level: f32) -> vec4f {{ return read_extra_level({slot}_USER_MAP, uv, level); }}"
            ))
        }
        (["margin", _], &[margin]) => {
            shader.margin = margin.abs();
            Ok(String::new())
        }
        _ => bail!(
            "expected #parameter NAME VALUE LOW HIGH, #color NAME R G B, #texture NAME, #data NAME or #margin DISTANCE"
        ),
    }
}

fn with_functions_renamed(code: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    // Each piece is a word, which may be empty, and the one character after it.
    let pieces: Vec<_> = code
        .split_inclusive(|letter| !is_word(letter))
        .map(|piece| piece.split_at(piece.trim_end_matches(|it| !is_word(it)).len()))
        .collect();
    let words: Vec<_> = pieces.iter().map(|piece| piece.0).filter(|word| !word.is_empty()).collect();
    let functions: std::collections::HashSet<_> =
        words.windows(2).filter(|pair| pair[0] == "fn").map(|pair| pair[1]).collect();
    let is_called = |index: usize| {
        pieces[index..]
            .iter()
            .enumerate()
            .find(|&(step, it)| (step > 0 && !it.0.is_empty()) || !it.1.trim().is_empty())
            .is_some_and(|(step, it)| it.1 == "(" && (step == 0 || it.0.is_empty()))
    };
    let renamed = |(index, &(word, after)): (usize, &(&str, &str))| {
        [if functions.contains(word) && is_called(index) { UserShader::PREFIX } else { "" }, word, after].concat()
    };
    pieces.iter().enumerate().map(renamed).collect()
}

pub fn set_parameters(table: &Table, shader: &mut UserShader) -> Result<()> {
    for (name, value) in table.named("parameters")? {
        let index = value.find("parameter", name, shader.parameters.iter().map(|it| it.name.as_str()))?;
        let parameter = &mut shader.parameters[index];
        parameter.value =
            if parameter.range.is_some() { Vec3::splat(value.number()?) } else { value.tint()? }.extend(1.0);
    }
    Ok(())
}
