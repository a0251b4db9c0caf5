use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use wgpu::Backend;

use super::terminal::print;
use crate::{gpu::AdapterChoice, scene::names::printable};

const BACKENDS: [Backend; 3] = [Backend::Vulkan, Backend::Metal, Backend::Dx12];

#[derive(clap::Args)]
pub struct AdapterFlags {
    /// A graphics adapter, by its number in `latelight adapters` or a part of its name; by default the fastest
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    #[command(flatten)]
    backend: BackendFlag,
}

#[derive(clap::Args)]
struct BackendFlag {
    /// The graphics API to use; by default any
    #[arg(long, value_name = "API", value_parser = PossibleValuesParser::new(BACKENDS.map(Backend::to_str)).map(backend_named))]
    backend: Option<Backend>,
}

fn backend_named(name: String) -> Backend {
    BACKENDS.into_iter().find(|backend| backend.to_str() == name).expect("checked when it was parsed")
}

impl AdapterFlags {
    pub fn choice(&self) -> AdapterChoice {
        AdapterChoice { adapter: self.adapter.clone(), backend: self.backend.backend }
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    backend: BackendFlag,
}

#[derive(Serialize)]
struct Row {
    index: usize,
    name: String,
    backend: &'static str,
    kind: &'static str,
    driver: String,
}

impl Row {
    fn new(index: usize, info: wgpu::AdapterInfo) -> Self {
        let kind = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => "discrete",
            wgpu::DeviceType::IntegratedGpu => "integrated",
            wgpu::DeviceType::VirtualGpu => "virtual",
            wgpu::DeviceType::Cpu => "software",
            wgpu::DeviceType::Other => "other",
        };
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        Self { index, backend: info.backend.to_str(), name: info.name, kind, driver }
    }

    fn text(&self) -> String {
        let Self { index, name, backend, kind, driver } = self;
        printable(&format!("{index}  {name}: {backend}, {kind}, {driver}"))
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let choice = AdapterChoice { adapter: None, backend: arguments.backend.backend };
    let adapters = choice.all(&choice.headless_instance())?;
    let rows: Vec<Row> =
        adapters.iter().enumerate().map(|(index, adapter)| Row::new(index, adapter.get_info())).collect();
    if arguments.json {
        return print(&serde_json::to_string_pretty(&rows)?);
    }
    let lines: Vec<String> = rows.iter().map(Row::text).collect();
    print(&lines.join("\n"))
}
