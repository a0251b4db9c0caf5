//! How a user's WGSL is understood.

use glam::Vec3;
use latelight::{
    render::{View, inspect::Guides},
    scene::{Scene, settings::Settings, shader::UserShader},
};

use crate::support::{
    GPU, PER_PIXEL_PATHS, drawn,
    gltf::write,
    middle, radiance,
    typed::{facing, open_in},
};

const EDIT: &str = "fn edit_surface(surface: ptr<function, Surface>, at: Point)";

fn square_with(shader: &str) -> anyhow::Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "own.wgsl", shader.as_bytes());
    let text = "version = 1\nmaterials.m.shader = 'own.wgsl'\nshapes = [{ shape = 'square', material = 'm' }]";
    open_in(folder.path(), text).map(|(scene, _)| scene)
}

fn shader_of(body: &str) -> UserShader {
    let scene = square_with(&format!("fn lifetime() -> f32 {{ return 1.0; }}\n{EDIT} {{ {body} }}")).unwrap();
    *scene.material_of(0).shader.clone().unwrap()
}

#[test]
fn what_a_shader_uses_is_read_from_its_code_and_not_its_text() {
    assert!(shader_of("for (var i = 0; i < 2; i++) { if i > 0 { surface.alpha = time (); } }").reads_time());
    assert!(shader_of("surface.diffuse = backdrop_at\n(at.screen);").reads_backdrop());
    assert!(shader_of("var copy = at; surface.normal = copy . tangents[0];").reads_tangents);
    let idle = shader_of("let my_backdrop_at = lifetime(); /* time() bumped( @group move_vertex */ let overrides = 1;");
    assert!(!idle.reads_time() && !idle.reads_backdrop() && !idle.reads_tangents && !idle.moves_vertices);
}

#[test]
fn a_shader_may_reuse_any_of_our_names() {
    let scene = square_with(&format!(
        "#texture map
        const PI = 0.5;
        const BRIGHTEST = 0.25;
        struct Light {{ f0: vec3f }}
        struct Fragment {{ light: Light }}
        struct Corner {{ own: f32 }}
        var<private> view: Fragment;
        fn time() -> f32 {{ return 2.0; }}
        fn noise2(corner: Corner) -> f32 {{ return corner.own; }}
        fn vertex_main() -> vec3f {{ return view.light.f0; }}
        {EDIT} {{
            view.light.f0 = vec3f(PI, BRIGHTEST, noise2(Corner(time())));
            surface.emission = vertex_main() * map(at.uv).a;
        }}"
    ))
    .unwrap();
    for path in PER_PIXEL_PATHS {
        let found = middle(&radiance(&scene, &Settings { path, ..facing(9) }));
        assert_eq!(found.truncate(), Vec3::new(0.5, 0.25, 2.0), "{path:?}");
    }
}

#[test]
fn an_error_names_its_line_and_its_types() {
    let cases = [
        ("let a = vec2f(1.0) * at.normal;", "own.wgsl:4: this operator cannot take vec2<f32> and vec3<f32>"),
        ("surface.diffuse = flat;", "own.wgsl:4: cannot assign vec2<f32> to vec3<f32>"),
        (
            "let a = luminance(flat);",
            "own.wgsl:4: argument 1 of `luminance(color: vec3<f32>) -> f32` cannot be vec2<f32>",
        ),
        ("if flat.x { }", "own.wgsl:4: a condition must be bool, not f32"),
        ("let a = amont;", "own.wgsl:4: no definition in scope for identifier: `amont`"),
        ("if true {", "own.wgsl:6: the file ends before all is closed"),
    ];
    for (statement, due) in cases {
        let error = square_with(&format!("{EDIT} {{\nlet flat = at.uv;\n\n{statement}\nsurface.alpha = 1.0;\n}}"))
            .err()
            .unwrap();
        assert!(format!("{error:#}").ends_with(due), "{error:#}");
    }
    let declarations = [
        (
            "\nfn edit_surface(surface: Surface) {}",
            "own.wgsl:2: it must be declared as `fn edit_surface(surface: ptr<function, Surface>, at: Point)`",
        ),
        (
            "#texture t\nfn move_vertex(c: ptr<function, Corner>) { c.color = t(c.uv); }",
            "own.wgsl:2: move_vertex cannot take derivatives",
        ),
        ("\n@group(3) @binding(0) var<uniform> a: f32;", "own.wgsl:2: a shader cannot declare bindings"),
    ];
    for (text, due) in declarations {
        let error = square_with(text).err().unwrap();
        assert!(format!("{error:#}").contains(due), "{error:#}");
    }
}

#[test]
fn guides_can_be_drawn_over_any_built_in_shader() {
    let (scene, own) = latelight::import::open("example:shaders".as_ref()).unwrap();
    let settings = &Settings { size: [64, 36].into(), ..own };
    let mut it = drawn(&scene, settings);
    let guides = Guides { grid: false, wireframe: true, outlined: vec![1], line_width: 1.0 };
    let camera = it.stage.camera(settings).unwrap();
    guides.draw(&GPU, &it.stage, View { camera, settings, target: &mut it.target }).unwrap();
    assert!(it.target.read_picture(&GPU).unwrap().iter().any(|pixel| pixel[3] > 0));
}
