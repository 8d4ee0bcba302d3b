"""Gradients and ONNX export. All text is handled in TypeScript, which sends token ids."""
