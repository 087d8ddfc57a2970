from dancekg.cli import main

main()
