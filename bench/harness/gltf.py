"""Writes glTF files."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from harness.shapes import Shape

Json = dict[str, Any]

FLOAT, SHORT, INTEGER = "<f4", "<u2", "<u4"
COMPONENT_TYPES = {FLOAT: 5126, SHORT: 5123, INTEGER: 5125}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
LIGHTS = "KHR_lights_punctual"


class Document:
    """One scene with at most one animation. It starts empty, or with the contents of `model`."""

    def __init__(self, name: str, model: Path | None = None) -> None:
        self.name = name
        self._model = model
        self._json: Json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}
        if model:
            self._json = json.loads(model.read_bytes())
            for resource in (*self._json["buffers"], *self._json["images"]):
                resource["uri"] = f"{model.stem}/{resource['uri']}"
        self._json["scene"] = 0
        self._bytes = bytearray()
        self._buffer = self.append("buffers")

    def append(self, table: str, /, **fields: object) -> int:
        rows = self._json.setdefault(table, [])
        rows.append(fields)
        return len(rows) - 1

    def accessor(self, values: ArrayLike, component: str = FLOAT) -> int:
        array = np.asarray(values).astype(component)
        array = array.reshape(len(array), -1)
        view = self.append("bufferViews", buffer=self._buffer, byteOffset=len(self._bytes), byteLength=array.nbytes)
        self._bytes += array.tobytes() + bytes(-array.nbytes % 4)
        return self.append(
            "accessors",
            bufferView=view,
            componentType=COMPONENT_TYPES[component],
            type=ELEMENT_TYPES[array.shape[1]],
            count=len(array),
            min=array.min(axis=0).tolist(),
            max=array.max(axis=0).tolist(),
        )

    def primitive(self, shape: Shape, **more_attributes: int) -> Json:
        """Stores the shape once, for any number of meshes."""
        attributes = {"POSITION": self.accessor(shape.positions), "NORMAL": self.accessor(shape.normals)}
        return {"attributes": attributes | more_attributes, "indices": self.accessor(shape.triangles.ravel(), INTEGER)}

    def mesh(self, primitive: Json, **material: object) -> int:
        return self.append("meshes", primitives=[primitive | {"material": self.append("materials", **material)}])

    def node(self, parent: int | None = None, **fields: object) -> int:
        nodes = self._json.setdefault("nodes", [])
        if parent is None:
            self._json["scenes"][0]["nodes"].append(len(nodes))
        else:
            nodes[parent].setdefault("children", []).append(len(nodes))
        # Bevy finds an animation's targets by name, so each node needs its own.
        return self.append("nodes", name=f"{self.name}-{len(nodes)}", **fields)

    def light(self, light: Json, parent: int | None = None, **transform: object) -> None:
        lights = self._json.setdefault("extensions", {}).setdefault(LIGHTS, {"lights": []})["lights"]
        if not lights:
            self._json.setdefault("extensionsUsed", []).append(LIGHTS)
        self.node(parent, extensions={LIGHTS: {"light": len(lights)}}, **transform)
        lights.append(light)

    def animate(self, node: int, path: str, keys: ArrayLike, seconds: float) -> None:
        """Spreads the keys evenly over `seconds`."""
        animation = self._json.setdefault("animations", [{"name": "bench", "channels": [], "samplers": []}])[0]
        times = np.linspace(0, seconds, np.shape(keys)[0])
        animation["channels"].append({"target": {"node": node, "path": path}, "sampler": len(animation["samplers"])})
        animation["samplers"].append({"input": self.accessor(times), "output": self.accessor(keys)})

    def write(self, folder: Path) -> Path:
        if self._model:
            # latelight follows no URI out of the scene's folder.
            copy = folder / self._model.stem
            if not copy.exists():
                shutil.copytree(self._model.parent, copy)
        self._json["buffers"][self._buffer] = {"uri": f"{self.name}.bin", "byteLength": len(self._bytes)}
        (folder / f"{self.name}.bin").write_bytes(self._bytes)
        file = folder / f"{self.name}.gltf"
        file.write_text(json.dumps(self._json))
        return file
