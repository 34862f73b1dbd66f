from jinx_app.cli import main

raise SystemExit(main())
