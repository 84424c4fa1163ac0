"""The widget in its notebook, and the messages between the browser and the kernel."""
