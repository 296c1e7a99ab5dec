from pyopt.cli import main

main()
