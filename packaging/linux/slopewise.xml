<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-slopewise">
    <comment>Slopewise project</comment>
    <sub-class-of type="application/json"/>
    <icon name="slopewise"/>
    <glob pattern="*.slopewise"/>
  </mime-type>
</mime-info>
