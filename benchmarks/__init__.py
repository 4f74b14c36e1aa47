"Speed and memory targets, each a ratio measured side by side. Run with `make bench`, on an idle machine."
