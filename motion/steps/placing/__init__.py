"""From a chart's rows to places on the floor, stage by stage. `motion.steps.figure` runs the stages."""
