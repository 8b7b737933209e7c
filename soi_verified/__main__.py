from soi_verified.cli.main import main

main()
