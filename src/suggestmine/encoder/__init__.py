"""The frozen encoder and the packs that adapt it: download, ONNX assembly and batching."""

import os

# ONNX Runtime stores a device id and reports home unless this is set before it is imported. Every
# process that runs a model, a Ray worker too, passes through here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
