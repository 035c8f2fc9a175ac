<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-socialink">
    <comment>Socialink project</comment>
    <icon name="socialink"/>
    <glob pattern="*.socialink"/>
  </mime-type>
</mime-info>
