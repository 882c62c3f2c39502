<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="cab99de9" kind="exception" delay-ms="0">
    <Message>TypeError: Argument 1 does not allow None as a value</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>menuitem:Edit</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Edit"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>Edit/menuitem:Preferences</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Preferences"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Preferences</Window>
    <Component>tab:Plugins</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>tab "Plugins"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Preferences</Window>
    <Component>Plugins/table/cell</Component>
    <Action>right-click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>cell "Command Palette"</Value></Property>
      <Property><Name>Item</Name><Value>Command Palette</Value></Property>
      <Property><Name>ItemIndex</Name><Value>9</Value></Property>
    </Attributes>
  </Step>
</Testcase>
